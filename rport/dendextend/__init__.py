"""The functions of R's dendextend package."""
