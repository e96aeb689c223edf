"""The stated limits of R's files and of recordings."""

MAX_BYTES = 2**31
"""Of a file once it is decompressed, and of the sequences such as 1:n that it stands for."""

MAX_OBJECTS = 10_000_000
"""Vectors, lists and attributes in one file."""

MAX_STRINGS = 50_000_000

MAX_NESTING = 100
"""Plain lists within lists. A call's text also ends at this depth."""

MAX_LINKS = 250_000
"""Depth of anything else, such as a dendrogram or a function's code."""

MAX_CALLS = 200_000
"""Calls in one recording."""
