"""The factoextra package: clustering in one call, and its pictures as plotnine plots."""
