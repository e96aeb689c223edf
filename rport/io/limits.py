"""The stated limits of RDS files and recordings."""

MAX_BYTES = 2**31
"""Of a file once it is decompressed, and of the sequences such as 1:n that it stands for."""

MAX_OBJECTS = 10_000_000
"""Vectors, lists and attributes in one file."""

MAX_STRINGS = 50_000_000

MAX_NESTING = 100
"""Lists within lists, or calls within calls."""

MAX_LINKS = 5_000
"""Depth of the file's own structure, in which each attribute, argument or variable is a level."""

MAX_CALLS = 200_000
"""Calls in one recording."""
