"""The functions of R's cluster package."""
