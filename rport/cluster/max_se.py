"""The cluster package's ``maxSE``."""

from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from rport._core.arguments import as_float, choice
from rport._core.errors import RefusedError
from rport._core.inputs import read_vector
from rport._core.labels import require_same_order, row_order
from rport._core.registry import r_function
from rport._core.types import Floats, VectorLike

Rule: TypeAlias = Literal["firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax"]
RULES = get_args(Rule)


@r_function("cluster", copies=("names",))
def maxSE(
    f: VectorLike, SE_f: VectorLike, method: Rule | str = "firstSEmax", SE_factor: float = 1
) -> int:
    """Return the place of a maximum of `f`, allowing for its standard errors.

    R: ``maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"])``.
    rport: ``r.maxSE(gap.Tab["gap"], gap.Tab["SE.sim"])``.

    A value is within reach of another if it is at least that one less `SE_factor` times its
    standard error.

    Parameters
    ----------
    f : vector
        The values, such as the gap for each number of clusters.
    SE_f : vector
        Their standard errors.
    method : str
        Which value to choose:

        - "firstSEmax": the first within reach of the first local maximum.
        - "Tibs2001SEmax": the first within reach of the next one.
        - "globalSEmax": the first within reach of the highest.
        - "firstmax": the first local maximum.
        - "globalmax": the highest.
    SE_factor : float
        How many standard errors a reach is.

    Returns
    -------
    int
        The value's place in `f`, counted from 1.

    Examples
    --------
    >>> import rport as r
    >>> r.maxSE([1, 2.9, 3, 2], [0.2] * 4), r.maxSE([1, 2.9, 3, 2], [0.2] * 4, "globalmax")
    (2, 3)
    """
    method = choice(method, "method", RULES)
    values, errors = read_vector(f, "f").values, read_vector(SE_f, "SE_f").values
    if not 1 <= len(values) == len(errors):
        raise ValueError(
            f"`f` and `SE_f` need one length of 1 or more, not {len(values)} and {len(errors)}"
        )
    require_same_order(row_order(f), row_order(SE_f), "f", "SE_f")
    if not (errors >= 0).all():
        at = int((errors >= 0).argmin())
        raise ValueError(f"`SE_f` must be at least 0, but value {at + 1} is {errors[at]}")
    if (factor := as_float(SE_factor, "SE_factor")) < 0:
        raise ValueError(f"`SE_factor` must be at least 0, not {SE_factor}")
    with np.errstate(all="ignore"):
        lower = values - factor * errors
        if method == "Tibs2001SEmax":
            return _first_reaching(values[:-1], lower[1:])
        if method.startswith("first"):
            peak = _first_reaching(-np.diff(values), 0.0)
        elif np.isnan(values).all():
            raise RefusedError("`f` is all NA, and has no maximum")
        else:
            peak = int((values == np.nanmax(values)).argmax()) + 1
    return _first_reaching(values[: peak - 1], lower[peak - 1]) if "SE" in method else peak


def _first_reaching(values: Floats, levels: Any) -> int:
    """The place of the first value at or above its level, or else the place after the last."""
    reached = values >= levels
    if reached.any():
        return int(reached.argmax()) + 1
    if not (values < levels).all():
        raise ValueError("`f` has NA or infinite values where the maximum has to be decided")
    return len(values) + 1
