"""ggfortify: `autoplot` for principal components and clusterings."""
