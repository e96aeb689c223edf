"""The functions of R's mclust package."""
