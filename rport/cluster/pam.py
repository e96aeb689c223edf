"""The cluster package's ``pam``."""

import math
from collections.abc import Callable
from types import EllipsisType
from typing import Any, Literal, TypeAlias, overload

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_int, choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, ExtraWarning, depart, warn
from rport._core.inputs import Matrix, frame, read_vector, series
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport._runtime.progress import Progress
from rport.base.random import RNG, resolve
from rport.base.sample import sample
from rport.cluster._measure import measure_arguments
from rport.cluster._medoids import VARIANTS, Search, Variant, lone_medoid
from rport.cluster._observations import Observations, require_no_trace
from rport.cluster._pam_figures import crisp_silinfo, describe_clusters
from rport.cluster.pam_result import PAM
from rport.stats.clusterer import Clusterer, fast_sweep
from rport.stats.distances import Dist

_PARAMETERS = (
    *("x", "k", "diss", "metric", "medoids", "nstart", "stand", "cluster.only", "do.swap"),
    *("keep.diss", "keep.data", "variant", "pamonce", "trace.lev"),
)
_OBJECTIVE = pd.Index(["build", "swap"])
Metric: TypeAlias = Literal["euclidean", "manhattan"] | str
Start: TypeAlias = VectorLike | Literal["random"] | EllipsisType | None
VariantName: TypeAlias = Literal["original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster"] | str


@overload
def pam(
    x: TableLike | Dist,
    k: int,
    diss: bool | None = None,
    metric: Metric = "euclidean",
    medoids: Start = ...,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: Literal[False] = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: VariantName | None = None,
    pamonce: int | None = None,
    trace_lev: int = 0,
    *,
    rng: RNG | None = None,
) -> PAM: ...
@overload
def pam(x: TableLike | Dist, k: int, *, cluster_only: Literal[True], **named: Any) -> pd.Series: ...
@overload
def pam(x: TableLike | Dist, k: int, *options: Any, **named: Any) -> PAM | pd.Series: ...
@r_function("cluster", draws=True, passable=True)  # type: ignore[misc]
def pam(
    x: TableLike | Dist,
    k: int,
    diss: bool | None = None,
    metric: Metric = "euclidean",
    medoids: Start = ...,
    nstart: int | None = None,
    stand: bool = False,
    cluster_only: bool = False,
    do_swap: bool = True,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    variant: VariantName | None = None,
    pamonce: int | None = None,
    trace_lev: int = 0,
    *,
    rng: RNG | None = None,
) -> PAM | pd.Series:
    """Partition the observations around `k` of their own number, the medoids.

    R: ``pam(x, 3, metric = "manhattan")``. rport: ``r.pam(x, 3, metric="manhattan")``.

    Parameters
    ----------
    x : table or Dist
        The observations or their distances. A table may hold NA if every two rows share a column.
    k : int
        The number of clusters, below the number of observations.
    diss : bool, optional
        True reads a square matrix or a condensed vector as distances.
    metric : {"euclidean", "manhattan"}
        The distance between rows. For another measure, pass a `Dist`.
    medoids : vector of int, "random" or None, optional
        The row numbers (from 1) to start from, or None for the greedy build. If it is left out, the
        start is random when `nstart` is given or ``variant="faster"``, and else the build.
    nstart : int, optional
        The number of random starts.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation.
    cluster_only : bool
        Whether to return only the Series of cluster numbers.
    do_swap : bool
        False stops after the start.
    keep_diss, keep_data : bool, optional
        Whether the result keeps the distances (by default, for a table of under 100 rows) and the
        table (by default, if there is one).
    variant : str, optional
        The search. Each gives R's medoids, ties included, and R's figures bit for bit.

        - "original", the default: the best swap of each scan.
        - "o_1", "o_2", "f_3": the same, with the sums arranged otherwise, so ties can fall
          otherwise.
        - "f_4", "f_5": up to k swaps from each scan.
        - "faster": each swap that helps, at once. As in R, a tie can end it before a local optimum.
    pamonce : int, optional
        The variant by its number, from 0 to 6.
    trace_lev : int
        Must be 0: R's trace of the search is not printed.
    rng : RNG, optional
        The stream to draw random starts from, in place of the one that `set_seed` seeds.

    Returns
    -------
    PAM or Series
        The fit or, with `cluster_only`, each observation's cluster from 1.

    Notes
    -----
    A table of n rows needs 12 n² bytes, and a `Dist` 8 n² more than it holds: 4.8 GB and 3.2 GB at
    20,000. The build makes k passes over the distances, and each scan one.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.pam(r.scale(r.datasets.load("USArrests")), 4)
    >>> fit.medoids.index.tolist()
    ['Alabama', 'Michigan', 'Oklahoma', 'New Hampshire']
    """
    metric = choice(metric, "metric", ("euclidean", "manhattan"))
    cluster_only, do_swap = as_bool(cluster_only, "cluster_only"), as_bool(do_swap, "do_swap")
    keep_data = None if keep_data is None else as_bool(keep_data, "keep_data")
    keep_diss = None if keep_diss is None else as_bool(keep_diss, "keep_diss")
    search_variant, rng = _variant(variant, pamonce), resolve(rng)
    require_no_trace(trace_lev)
    observations = Observations(x, diss, metric, stand)
    n, labels, diss = observations.n, observations.labels, observations.given is not None
    if diss and keep_data:
        raise ValueError("`keep_data` needs observations, but `x` holds distances")
    k = as_int(k, "k")
    if k >= n:
        raise ValueError(f"`k` must be less than the number of observations, {n}, not {k}")
    start, count = _starts(
        medoids, nstart, variant is not None and search_variant.policy == "eager", n, k
    )
    require_memory(
        8 * n * (n * (1 if diss else 1.5) + 2 * k),
        f"pam of {n:,} observations",
        "use a sample of them, or `kmeans`",
    )
    search = Search(observations.distances, n, observations.largest)
    objective = _best_search(search, k, start, count, search_variant if do_swap else None, rng)
    cluster, centres = search.clusters()
    clustering = series(cluster + 1, labels)
    if cluster_only:
        return clustering
    isolation, clusinfo = describe_clusters(search, cluster, centres)
    rows = pd.Index(np.arange(n)) if labels is None else labels
    medoid_labels = rows[centres]
    fit = PAM(
        medoids=medoid_labels,
        id_med=centres + 1,
        clustering=clustering,
        objective=series(objective, _OBJECTIVE),
        isolation=isolation,
        clusinfo=clusinfo,
        silinfo=crisp_silinfo(search.distances, cluster, rows, labels is None) if k > 1 else None,
        diss=observations.kept_distances(keep_diss, by_default=not diss),
        call=call_text("pam", _PARAMETERS, f"x = x, k = {k}{measure_arguments(metric, stand)}"),
        data=observations.kept_data(keep_data, names_scaling=False),
        _given=observations.few_given(),
    )
    if not diss:
        raw = observations.raw
        fit.medoids = frame(raw.values[centres], medoid_labels, raw.columns)
        fit._metric, fit._scaling = metric, observations.scaled[1] or None
    return fit


@fast_sweep(pam, takes={"metric", "stand", "do_swap", "variant", "pamonce"})
class _PamSweep(Clusterer):
    """Only the clusters are computed."""

    def __init__(self, function: Any, arguments: dict[str, Any], as_frame: bool) -> None:
        super().__init__(function, arguments | {"cluster_only": True}, as_frame)
        variant = arguments.get("variant")
        # Asked for by name, the eager search starts from random medoids.
        self.predictable = variant is None or _variant(variant, None).policy != "eager"

    def _fitter(self, x: Matrix, rng: RNG) -> Callable[[int], Ints]:
        return lambda k: np.asarray(pam(self._table(x), k, rng=rng, **self.arguments))


def _variant(variant: Any, pamonce: Any) -> Variant:
    if variant is None:
        return list(VARIANTS.values())[0 if pamonce is None else as_int(pamonce, "pamonce", 0, 6)]
    if pamonce is not None:
        raise ValueError("give `variant` or `pamonce`, not both")
    return VARIANTS[choice(variant, "variant", list(VARIANTS))]


def _starts(medoids: Any, nstart: Any, at_random: bool, n: int, k: int) -> tuple[Ints | None, int]:
    """The given medoids, counted from 0, and the number of random starts."""
    if isinstance(nstart, float) and math.isnan(nstart):
        nstart = None
    if isinstance(medoids, str):
        if medoids != "random":
            raise ValueError(f'`medoids` must be row numbers or "random", not {medoids!r}')
        if nstart is None and not at_random:
            depart('R fails on medoids = "random" without nstart', R_FAILS)
    elif medoids is not ... or (nstart is None and not at_random):
        if nstart is not None:
            warn("`nstart` has no effect, since `medoids` is given", ExtraWarning)
        if medoids is None or medoids is ...:
            return None, 0
        numbers = np.trunc(read_vector(medoids, "medoids").values)
        are_distinct = len(set(numbers)) == len(numbers) == k
        if not (are_distinct and ((numbers >= 1) & (numbers <= n)).all()):
            raise ValueError(f"`medoids` must hold {k} different row numbers from 1 to {n}")
        return numbers.astype(np.int64) - 1, 0
    return None, 1 if nstart is None else max(1, as_int(nstart, "nstart", low=0))


def _best_search(
    search: Search, k: int, start: Ints | None, count: int, variant: Variant | None, rng: RNG | None
) -> Floats:
    """Leave `search` at the best medoids. Returns the mean distance before and after swapping."""
    best = None
    with Progress("pam: starts", count) as progress:
        for _ in range(max(count, 1)):
            if count:
                start = sample(search.n, k, rng=rng) - 1
            if start is None:
                search.build(k)
            else:
                search.choose(np.sort(start))
            before = after = search.total()
            if start is None and k == 1:
                changed = ("medoids", "id.med", "objective", "clusinfo")
                medoid = lone_medoid(search.square, search.ceiling, int(search.medoids[0]), changed)
                search.choose(np.array([medoid]))
                before = after = search.total()
            elif variant is not None:
                after = search.swap(variant)
            if best is None or after / search.n < best[0][1]:
                best = np.array([before, after]) / search.n, search.medoids.copy()
            progress.advance()
    assert best is not None
    search.choose(best[1])
    return best[0]
