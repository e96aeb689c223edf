"""The functions of R's ggdendro package."""
