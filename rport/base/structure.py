"""R's ``str``."""

import sys
from typing import Any

from rport._core.registry import PLAIN_DATA, RESULTS, r_function
from rport._format.structure import str_text

__all__ = ["str", "str_text"]


@r_function(
    "utils", takes=(*PLAIN_DATA, "list", RESULTS), general=True, prints=True, shows_parts=True
)
def str(
    object: Any,
    max_level: int | None = None,
    vec_len: int | None = None,
    digits_d: int = 3,
    *,
    give_attr: bool = True,
    list_len: int = 99,
) -> None:
    """Write the structure of a vector, matrix, data frame, dict or result, as R shows it.

    R: ``str(km, give.attr = FALSE)``. rport: ``r.str(km, give_attr=False)``.

    `max_level` limits the nesting, `vec_len` scales how many values are shown, `digits_d` is
    their significant digits, and `list_len` is the most components of one list.
    """
    sys.stdout.write(str_text(object, max_level, vec_len, digits_d, give_attr, list_len) + "\n")
