"""The functions of R's base package."""
