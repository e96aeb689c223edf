"""The functions of R's fpc package."""
