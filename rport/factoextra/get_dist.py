"""factoextra's ``get_dist``."""

from typing import Any, Literal, TypeAlias

from rport._core.arguments import as_bool
from rport._core.errors import DataWarning, depart, held_warnings, warn
from rport._core.inputs import read_matrix
from rport._core.registry import r_function
from rport._core.types import TableLike
from rport.base.scale import scale
from rport.stats._covariance_tiles import correlation_distances
from rport.stats.cor import cor
from rport.stats.dist import METHODS, Measure, dist
from rport.stats.distances import Dist, as_dist

Metric: TypeAlias = Measure | Literal["pearson", "spearman", "kendall"]
CORRELATIONS = ("pearson", "spearman", "kendall")


@r_function("factoextra")
def get_dist(
    x: TableLike,
    method: Metric | str = "euclidean",
    stand: bool = False,
    *,
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
) -> Dist:
    """Return the distances between the rows of `x`, or one minus their correlations.

    R: ``get_dist(x, method = "pearson")``. rport: ``r.get_dist(x, method="pearson")``.

    Parameters
    ----------
    x : table
        A row for each observation.
    method : str
        A method of `dist`, or "pearson", "spearman" or "kendall" in full.
    stand : bool
        Whether to scale the columns first.
    diag, upper : bool
        Whether the print-out shows the diagonal, and the upper triangle.
    p : float
        The power of "minkowski".

    Returns
    -------
    Dist
        The distances, under the rows' own labels.

    Notes
    -----
    A row that holds NA has NA for the three correlations. So has a constant row, with a warning.

    Examples
    --------
    >>> import rport as r
    >>> r.get_dist([[1, 2, 3], [2, 4, 9], [3, 2, 1]], "kendall").values.tolist()
    [0.0, 2.0, 2.0]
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
    d = _one_minus_correlation(x, method)
    d.diag, d.upper, d.call = bool(diag), bool(upper), f"as.dist.default(m = 1 - res.cor{shown})"
    return d


def read_metric(metric: Any, name: str) -> str:
    """Check the name of a distance. Only those of `dist` may be shortened."""
    if isinstance(metric, str) and metric:
        matches = [method for method in METHODS if method.startswith(metric)]
        if len(matches) == 1 or metric in CORRELATIONS or "euclidian".startswith(metric):
            return metric
    listed = ", ".join(map(repr, METHODS + CORRELATIONS))
    raise ValueError(f"`{name}` must be one of {listed}, not {metric!r}")


def _one_minus_correlation(x: Any, method: str) -> Dist:
    rows = read_matrix(x)
    if method == "pearson":
        values = correlation_distances(rows.values)
        if values is not None:
            return Dist(values, len(rows.values), rows.index)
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
    d.labels = rows.index
    if rows.index is not None and method != "pearson" and rows.values.shape[1] == 1:
        depart("R's ranking of a single column loses the rows' names", "Labels")
    return d
