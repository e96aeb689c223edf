"""R's data: its values, its files, and the R that rpy2 embeds."""
