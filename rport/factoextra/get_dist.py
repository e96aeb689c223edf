"""factoextra's ``get_dist``."""

from typing import Any

from rport._core.arguments import as_bool
from rport._core.errors import DataWarning, held_warnings, warn
from rport._core.inputs import read_matrix
from rport._core.registry import r_function
from rport.base.scale import scale
from rport.stats.dist import METHODS, dist
from rport.stats.distances import Dist, as_dist

CORRELATIONS = ("pearson", "spearman", "kendall")


@r_function("factoextra")
def get_dist(
    x: Any,
    method: str = "euclidean",
    stand: bool = False,
    *,
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Dist:
    """Return the distances between the rows of `x`, or one minus their correlations.

    R: ``get_dist(x, method = "pearson")``. rport: ``r.get_dist(x, method="pearson")``.

    `method` is one of `dist`'s, or "pearson", "spearman" or "kendall" in full. `stand` scales
    the columns first.
    """
    method = read_metric(method, "method")
    x = scale(x) if as_bool(stand, "stand") else x
    shown = ", diag = TRUE" * as_bool(diag, "diag") + ", upper = TRUE" * as_bool(upper, "upper")
    if method not in CORRELATIONS:
        d = dist(x, method, diag, upper, p)
        d.call = f"stats::dist(x = x, method = method{shown}{'' if p == 2 else f', p = {p:g}'})"
        return d
    if p != 2:
        raise TypeError(f'`p` goes with `method="minkowski"`, not with {method!r}')
    d = _unlikeness(x, method)
    d.diag, d.upper, d.call = bool(diag), bool(upper), f"as.dist.default(m = 1 - res.cor{shown})"
    return d


def read_metric(metric: Any, name: str) -> str:
    """Check the name of a distance. Only those of `dist` may be shortened."""
    if isinstance(metric, str) and metric:
        matches = [each for each in METHODS if each.startswith(metric)]
        if len(matches) == 1 or metric in CORRELATIONS or "euclidian".startswith(metric):
            return metric
    listed = ", ".join(map(repr, METHODS + CORRELATIONS))
    raise ValueError(f"`{name}` must be one of {listed}, not {metric!r}")


def _unlikeness(x: Any, method: str) -> Dist:
    from rport.stats.cor import cor

    rows = read_matrix(x)
    token = held_warnings.set([])  # cor's warning would speak of columns.
    try:
        d = as_dist(cor(rows.values.T, method=method).to_numpy())
        warned = held_warnings.get()
    finally:
        held_warnings.reset(token)
    if warned:
        constant = int((rows.values == rows.values[:, :1]).all(axis=1).argmax())
        warn(
            f"{rows.row(constant)} of `x` is constant, so its correlations, and the distances made "
            "from them, are NA",
            DataWarning,
        )
    d.values = 1 - d.values
    # R's ranking of a single column loses the names. All its distances are NA.
    d.labels = rows.index if method == "pearson" or rows.values.shape[1] != 1 else None
    return d
