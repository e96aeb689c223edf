"""The cluster package's ``fanny``."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, as_int, choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, ConvergenceWarning, DataWarning, RefusedError, depart, warn
from rport._core.inputs import as_pandas, frame, frozen, read_matrix, series
from rport._core.labels import match_rows, row_order
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike
from rport._kernels import fanny as kernels
from rport._kernels.extended import long_sum
from rport._runtime.progress import Progress
from rport._runtime.threads import checkpoint, spans
from rport.cluster._medoids import plain_sum
from rport.cluster._observations import Observations, require_no_trace
from rport.cluster._pam_figures import crisp_silinfo
from rport.cluster.fanny_result import Fanny
from rport.stats.distances import Dist, unfolded

_PARAMETERS = (
    *("x", "k", "diss", "memb.exp", "metric", "stand", "iniMem.p", "cluster.only"),
    *("keep.diss", "keep.data", "maxit", "tol", "trace.lev"),
)
# With ``maxit = 0``, R returns its start: runs of n // k rows have 0.9 in one cluster each.
_OWN_SHARE, _OTHERS_SHARE = 0.9, 0.1
_COMPLETELY_FUZZY = 1e-7  # R warns at a normalized coefficient of 9.4e-8, and not at 1e-7.
_ROW_SUM_TOLERANCE = 1.5e-8  # That of R's ``all.equal``.
_TERMS_PER_PIECE = 2**24


@r_function("cluster", passable=True)
def fanny(
    x: TableLike | Dist,
    k: int,
    diss: bool | None = None,
    memb_exp: float = 2,
    metric: Literal["euclidean", "manhattan", "SqEuclidean"] | str = "euclidean",
    stand: bool = False,
    iniMem_p: TableLike | None = None,
    cluster_only: bool = False,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    maxit: int = 500,
    tol: float = 1e-15,
    trace_lev: int = 0,
) -> Fanny:
    """Spread each observation over `k` fuzzy clusters.

    R: ``fanny(x, 3, memb.exp = 1.5)``. rport: ``r.fanny(x, 3, memb_exp=1.5)``.

    Parameters
    ----------
    x : table or Dist
        The observations or their distances. A table may hold NA if every two rows share a column.
    k : int
        The number of clusters, at most n / 2 - 1.
    diss : bool, optional
        True reads a square matrix or a condensed vector as distances.
    memb_exp : float
        The power of the memberships in the objective, above 1. Lower values give crisper clusters.
    metric : {"euclidean", "manhattan", "SqEuclidean"}
        The distance between rows. The squared one gives fuzzy c-means.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation.
    iniMem_p : table, optional
        The n x k memberships to start from. Each row adds up to 1.
    cluster_only : bool
        Whether to leave out the silhouette and, by default, the distances and the table.
    keep_diss, keep_data : bool, optional
        Whether the result keeps the distances (by default, for a table of under 100 rows) and the
        table (by default, if there is one).
    maxit, tol : int and float
        The search ends after `maxit` rounds, or when the objective changes by the share `tol`.
    trace_lev : int
        Must be 0: R's trace is not printed.

    Returns
    -------
    Fanny
        The memberships, and the nearest hard clustering.

    Notes
    -----
    The result is R's bit for bit where both use the same C library's ``pow``. With another, the
    default `tol` can end the search some rounds apart, and memberships then differ from about
    the seventh decimal on. The call needs 12 n² bytes.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.fanny(r.scale(r.datasets.load("USArrests")), 2)
    >>> fit.membership.loc["Alabama"].round(3).tolist()
    [0.664, 0.336]
    """
    metric = choice(metric, "metric", ("euclidean", "manhattan", "SqEuclidean"))
    cluster_only, maxit = as_bool(cluster_only, "cluster_only"), as_int(maxit, "maxit", low=0)
    r, tol = as_float(memb_exp, "memb_exp"), as_float(tol, "tol")
    if not 1 < r < np.inf:
        raise RefusedError(f"`memb_exp` must be a finite number above 1, not {memb_exp}")
    require_no_trace(trace_lev)
    observations = Observations(x, diss, metric, stand)
    n, labels, k = observations.n, observations.labels, as_int(k, "k")
    if k > n // 2 - 1:
        raise ValueError(f"`k` must be at most n / 2 - 1 for the {n} observations, not {k}")
    if k == 1:
        depart("R stops at k = 1 when the normalized coefficient is 0 / 0", R_FAILS)
    require_memory(12 * n * n, f"fanny of {n:,} observations", "use a sample of them, or `clara`")
    observations.require_dissimilarities()
    start = _default_start(n, k) if iniMem_p is None else _given_start(iniMem_p, row_order(x), n, k)
    found = _minimise(unfolded(observations.distances, n), start, r, maxit, tol)
    if found.iterations < 0:
        warn(f"fanny has not converged in `maxit` = {maxit} iterations", ConvergenceWarning)
    membership, cluster = _by_first_appearance(found.membership)
    k_crisp = int(cluster.max()) + 1
    silinfo = None
    if k_crisp == 1 < k:
        depart("R gives a silhouette of zeros to a single hard cluster", "silinfo")
    elif k > 1 and not cluster_only:
        rows = pd.RangeIndex(n) if labels is None else labels
        silinfo = crisp_silinfo(observations.distances, cluster, rows, labels is None)
        if k_crisp < k:
            depart("R gives a mean silhouette width to an empty cluster", "clus.avg.widths")
            silinfo.clus_avg_widths = np.append(silinfo.clus_avg_widths, [np.nan] * (k - k_crisp))
    return Fanny(
        membership=frame(membership, labels),
        coeff=_dunn_coefficients(membership, found.mass if r == 2 else None),
        memb_exp=r,
        clustering=series(cluster + 1, labels),
        k_crisp=k_crisp,
        objective=pd.Series({"objective": found.objective, "tolerance": tol}),
        convergence=pd.Series(
            {"iterations": found.iterations, "converged": int(found.iterations > 0), "maxit": maxit}
        ),
        diss=observations.kept_distances(
            keep_diss, observations.given is None and not cluster_only
        ),
        call=call_text("fanny", _PARAMETERS, f"x = x, k = {k}"),
        silinfo=silinfo,
        data=observations.kept_data(not cluster_only if keep_data is None else keep_data),
        _given=observations.few_given(),
    )


def _default_start(n: int, k: int) -> Floats:
    start = np.full((n, k), _OTHERS_SHARE / max(k - 1, 1))
    start[np.arange(n), np.minimum(np.arange(n) // (n // k), k - 1)] = _OWN_SHARE
    return start


def _given_start(given: Any, rows: pd.Index | None, n: int, k: int) -> Floats:
    given = as_pandas(given, "iniMem_p")
    start = read_matrix(match_rows(given, rows, "iniMem_p", "x"), "iniMem_p").values
    is_whole = np.abs(start.sum(axis=1) - 1).mean() <= _ROW_SUM_TOLERANCE
    if start.shape != (n, k) or not is_whole or (start < 0).any():
        raise ValueError(
            f"`iniMem_p` must be {n} x {k}, with no negative value and rows that add up to 1"
        )
    return start


class _Solution(NamedTuple):
    membership: Floats
    mass: Floats
    objective: float
    iterations: int  # -1 if the search did not converge.


def _minimise(square: Floats, start: Floats, r: float, maxit: int, tol: float) -> _Solution:
    n, k = start.shape
    padded = k + -k % kernels.GROUP
    weight, reach = np.zeros((padded, n)), np.zeros((padded, n))
    mass, spread = np.zeros(padded), np.zeros(padded)
    pieces = spans(n, _TERMS_PER_PIECE // (n * padded))

    def objective() -> float:
        with np.errstate(all="ignore"):
            value = plain_sum(spread[:k] / (2 * mass[:k]))
        if not np.isfinite(value):
            raise RefusedError(
                "the memberships are undefined here, as when a cluster starts empty or has shrunk "
                "onto identical observations: try a smaller `k`, or `memb_exp=2` or 1.5"
            )
        return value

    kernels.powers(start.T.copy(), r, weight[:k])
    for piece in pieces:
        kernels.start_sums(square, weight[:k], *piece, mass, reach, spread)
        checkpoint()
    last, iterations = objective(), -1
    with Progress("fanny", maxit) as progress:
        for iteration in range(1, maxit + 1):
            for piece in pieces:
                kernels.update(square, k, r, weight, *piece, mass, reach, spread)
                checkpoint()
            before, last = last, objective()
            if abs(last - before) <= tol * last:
                iterations = iteration
                break
            progress.advance()
    kernels.powers(weight[:k], 1 / r, weight[:k])
    return _Solution(weight[:k].T, mass[:k], last, iterations)


def _by_first_appearance(membership: Floats) -> tuple[Floats, Ints]:
    """Number the clusters as they first appear in the hard clustering. Empty ones come last."""
    crisp = membership.argmax(axis=1)
    order = pd.unique(np.append(crisp, np.arange(membership.shape[1])))
    return membership[:, order], order.argsort()[crisp]


def _dunn_coefficients(membership: Floats, sums_of_squares: Floats | None) -> pd.Series:
    """With the power 2, R takes the sums of squares that the search has kept."""
    n, k = membership.shape
    if sums_of_squares is None:
        dunn = long_sum(frozen(np.square(membership).ravel(order="F"))) / n
    else:
        dunn = plain_sum(sums_of_squares) / n
    with np.errstate(all="ignore"):
        normalized = np.float64(k * dunn - 1) / (k - 1)
    if abs(normalized) < _COMPLETELY_FUZZY:
        warn("the memberships are all very close to 1/k: try a lower `memb_exp`", DataWarning)
    return pd.Series({"dunn_coeff": dunn, "normalized": normalized})
