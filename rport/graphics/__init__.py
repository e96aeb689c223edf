"""Pictures drawn with matplotlib. `geometry` and `colors` hold data only and do not import it."""
