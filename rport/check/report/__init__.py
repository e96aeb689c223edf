"""Reports: one model, which ``check`` and ``compare`` fill, and its four forms."""
