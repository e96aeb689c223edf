"""The functions of R's clValid package."""
