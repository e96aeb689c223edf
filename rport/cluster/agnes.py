"""The cluster package's ``agnes``."""

from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.call import call_text
from rport._core.errors import ExtraWarning, RefusedError, warn
from rport._core.inputs import frozen, read_vector
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._core.types import Floats, Ints, TableLike, VectorLike
from rport._format import value_text
from rport._kernels import agnes as kernels
from rport._runtime.progress import Progress
from rport._runtime.threads import spans
from rport.base.summary import summary
from rport.cluster._observations import require_no_trace
from rport.cluster._summaries import component_lines, number_text, summarised_as
from rport.cluster.dissimilarity import Dissimilarity, summary_lines
from rport.cluster.pam import Metric
from rport.cluster.twins import Twins, banner_coefficient, read_observations
from rport.generics import coef
from rport.stats.distances import Dist
from rport.stats.tree import leaves_and_gaps

METHODS = ("average", "single", "complete", "ward", "weighted", "flexible", "gaverage")
Method: TypeAlias = (
    Literal["average", "single", "complete", "ward", "weighted", "flexible", "gaverage"] | str
)
_PARAMETERS = (
    *("x", "diss", "metric", "stand", "method", "par.method"),
    *("keep.diss", "keep.data", "trace.lev"),
)
_DEFAULT_BETA = -0.1  # For "gaverage", from R's help page.
_PIECE = 2**21  # Distances that one kernel call updates.


@r_function("cluster")
def agnes(
    x: TableLike | Dist,
    diss: bool | None = None,
    metric: Metric = "euclidean",
    stand: bool = False,
    method: Method = "average",
    par_method: VectorLike | float | None = None,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> "Agnes":
    """Build a tree from the bottom up, by merging the two nearest clusters again and again.

    R: ``agnes(x, method = "ward")``. rport: ``r.agnes(x, method="ward")``.

    Parameters
    ----------
    x : table or Dist
        The observations or their distances. A table may hold NA if every two rows share a column.
    diss : bool, optional
        True reads a square matrix or a condensed vector as distances.
    metric : {"euclidean", "manhattan"}
        The distance between rows. For another measure, pass a `Dist`.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation.
    method : {"average", "single", "complete", "ward", "weighted", "flexible", "gaverage"}
        The linkage. "ward" is `hclust`'s "ward.D2" and "weighted" its "mcquitty", though ties can
        fall otherwise. "flexible" is Lance and Williams' formula, and "gaverage" the same with each
        alpha in proportion to its cluster's size.
    par_method : float or vector, optional
        The formula's (alpha 1, alpha 2, beta) and perhaps gamma. One number is alpha for
        "flexible", with beta = 1 - 2 alpha, and beta for "gaverage", by default -0.1.
    keep_diss, keep_data : bool, optional
        Whether the result keeps the distances (by default, for under 100 observations) and the
        table (by default, if there is one).
    trace_lev : int
        Must be 0: R's trace is not printed.

    Returns
    -------
    Agnes
        The tree, with R's merges and heights bit for bit. Whatever takes a tree takes it.

    Notes
    -----
    The call holds the distances twice, in 8 n² bytes. Its time grows with n² as a rule.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.agnes(r.scale(r.datasets.load("USArrests")), method="ward")
    >>> round(tree.ac, 4), r.cutree(tree, k=4).value_counts(sort=False).tolist()
    (0.9346, [7, 12, 19, 12])
    """
    method = choice(method, "method", METHODS)
    parameters = _lance_williams(method, par_method)
    require_no_trace(trace_lev)
    metric = choice(metric, "metric", ("euclidean", "manhattan"))
    observations = read_observations(x, diss, metric, stand)
    n, labels = observations.n, observations.labels
    require_memory(8 * n * n, f"agnes of {n:,} observations", "use a sample of them, or `clara`")
    observations.require_dissimilarities()
    merge, height = _agglomerate(observations.distances.copy(), n, method, parameters)
    leaves, gaps = leaves_and_gaps(frozen(merge))
    return Agnes(
        order=leaves + 1,
        height=height[gaps],
        ac=banner_coefficient(height[gaps]),
        merge=merge,
        diss=observations.kept_distances(keep_diss),
        call=call_text("agnes", _PARAMETERS, "x = x"),
        method=method,
        order_lab=None if labels is None else labels[leaves],
        data=observations.kept_data(keep_data),
    )


@result
class Agnes(Twins):
    """The result of `agnes`.

    Attributes
    ----------
    order : array of int
        The observations from left to right, counted from 1.
    height : array of float
        The height at which each two neighbours of `order` are joined. ``as_hclust(x).height`` has
        them in the order of `merge`.
    ac : float
        The agglomerative coefficient: the mean of 1 - (the height of an observation's first merge)
        / (the greatest height).
    merge : array of int
        As in `HClust`.
    diss : Dissimilarity or None
        The distances, if they were kept.
    call, method : str
        The call and the linkage.
    order_lab : Index or None
        The labels from left to right, or None for the default index.
    data : DataFrame or None
        The table as it was clustered, if it was kept.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.agnes({"a": 0, "b": 9, "c": 1})
    >>> tree.order_lab.tolist(), tree.height.tolist()
    (['a', 'c', 'b'], [1.0, 8.5])
    """

    r_class: ClassVar[tuple[str, ...]] = ("agnes", "twins")

    order: Ints
    height: Floats
    ac: float
    merge: Ints
    diss: Dissimilarity | None
    call: str | None
    method: str
    order_lab: pd.Index | None = component(optional=True, rows=True, default=None)
    data: pd.DataFrame | None = component(optional=True, rows=True, default=None)

    def _text(self, digits: int | None = None) -> str:
        lines = [f"Call:\t {self.call} ", *self._opening_lines(digits)]
        lines += ["Height (summary):", summary(self.height)._text(digits)]
        return "\n".join(lines + component_lines(self))

    def _opening_lines(self, digits: int | None) -> list[str]:
        coefficient = f"Agglomerative coefficient:  {number_text(self.ac, digits)} "
        return [coefficient, *self._order_lines()]


@summarised_as(Agnes)
@result
class AgnesSummary(Agnes):
    """The result of ``summary(agnes(...))``: the components of `Agnes`, printed in full.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.agnes([0, 9, 1]))
    Object of class 'agnes' from call:
    ...
    Height:
    [1] 1.0 8.5
    ...
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.agnes",)

    def _text(self, digits: int | None = None) -> str:
        lines = [f"Object of class 'agnes' from call:\n {self.call} ", *self._opening_lines(digits)]
        lines += ["Merge:", value_text(self.merge), "Height:", value_text(self.height, digits)]
        return "\n".join(lines + summary_lines(self.diss, digits) + component_lines(self))


@coef.register(Agnes)
def _coef(object: Agnes) -> float:
    return object.ac


def _lance_williams(method: str, given: Any) -> tuple[float, ...]:
    """The two alphas, beta and gamma."""
    if method not in ("flexible", "gaverage"):
        if given is not None:
            warn(f"`par_method` has no effect on the method {method!r}", ExtraWarning)
        return (0.0,) * 4
    if given is None and method == "flexible":
        raise ValueError('the method "flexible" needs `par_method`, such as 0.625')
    values = read_vector(_DEFAULT_BETA if given is None else given, "par_method").values.tolist()
    if len(values) not in (1, 3, 4) or not np.isfinite(values).all():
        raise ValueError("`par_method` must hold 1, 3 or 4 finite numbers")
    if len(values) > 1:
        return (*values, 0.0)[:4]
    (value,) = values
    if method == "flexible":
        return value, value, 1 - 2 * value, 0.0
    return 1 - value, 1 - value, value, 0.0


def _agglomerate(
    d: Floats, n: int, method: str, parameters: tuple[float, ...]
) -> tuple[Ints, Floats]:
    merge, height = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    live, neighbor, bound = np.arange(n), np.full(n, kernels.STALE), np.full(n, -np.inf)
    state = (live, neighbor, bound, np.ones(n), -1 - np.arange(n))
    with Progress("agnes", n - 1) as progress:
        for start, stop in spans(n - 1, _PIECE // n):
            failed_at = kernels.agglomerate(
                d, METHODS.index(method), parameters, *state, start, stop, merge, height
            )
            made = height[start:stop]
            if failed_at >= 0 or not (np.isfinite(made) & (made >= 0)).all():
                raise RefusedError(
                    f"the method {method!r} gives a distance here that is negative or not finite: "
                    "choose another `method` or `par_method`, or a smaller unit"
                )
            progress.advance(stop - start)
    return merge, height
