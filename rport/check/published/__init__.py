"""``rport compare`` with a text: whether a Python script prints what R once printed."""
