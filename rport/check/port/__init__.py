"""``rport compare``: whether a Python script reproduces an R analysis."""
