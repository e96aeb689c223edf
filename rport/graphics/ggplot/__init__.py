"""What the plotnine pictures share. It stands apart so that `plot` need not import plotnine."""
