"""The functions of R's stats package."""
