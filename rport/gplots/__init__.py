"""The gplots package: `heatmap_2` and its palettes."""
