"""R's class ``princomp``, with its methods."""

from dataclasses import field, fields
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float
from rport._core.errors import R_FAILS, RefusedError, depart
from rport._core.inputs import frame, frozen, read_matrix, read_vector
from rport._core.labels import require_same_order
from rport._core.registry import r_method
from rport._core.result import component, result
from rport._core.types import TableLike
from rport._format import NAN, value_text
from rport._format.calls import call_lines
from rport._kernels.extended import long_sum
from rport.base.summary import require_known, summary
from rport.generics import Ordination, as_ordination, predict
from rport.stats._formula import FormulaFit
from rport.stats._projection import fitted_columns, project
from rport.stats._rows import edited
from rport.stats.loadings import Loadings, blanked_text


@result
class PrinComp(FormulaFit):
    """The result of `princomp`.

    Attributes
    ----------
    sdev : Series
        The standard deviations (with n) of Comp.1, Comp.2, ....
    loadings : Loadings
        A row for each variable, and a unit vector for each component.
    center, scale : Series
        The numbers that were subtracted and divided by. `center` is NA for a bare `covmat`.
    n_obs : int or float
        The number of observations, or NaN for a bare `covmat`.
    scores : DataFrame or None
        The scores, with the index of the data, if there are data and `scores` was set.
    call : str
        The call.
    na_action : Series or None
        With a formula, the numbers (from 1) of the incomplete rows, under their own labels.

    Notes
    -----
    ``r.summary(fit, loadings=False, cutoff=0.1)`` gives a `PrinCompSummary`. `biplot`, `screeplot`
    and `plot` draw the fit.

    ``r.predict(fit, newdata)`` gives the scores of new rows. It picks their columns by name if the
    fit has names, and else by position. A row with NA gets NA.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.princomp(r.datasets.load("USArrests"), cor=True).sdev)
       Comp.1    Comp.2    Comp.3    Comp.4
    1.5748783 0.9948694 0.5971291 0.4164494
    """

    r_class: ClassVar[tuple[str, ...]] = ("princomp",)
    r_allows: ClassVar[tuple[allow.Allowance, ...]] = (
        allow.Axes(values="sdev", kind="roots of eigen", vectors=("loadings",), scores=("scores",)),
        allow.sums("scale", among="value"),
    )
    _scores_name: ClassVar[str] = "scores"

    sdev: pd.Series
    loadings: Loadings
    center: pd.Series
    scale: pd.Series
    n_obs: int | float
    scores: pd.DataFrame | None = component(rows=True)
    call: str
    na_action: pd.Series | None = component(optional=True, rows=True, default=None)
    _numbered: bool = field(default=False, kw_only=True)
    # Whether the scores are a `subset` of rows that have no names in R, and keep their labels here.
    _nameless: bool = field(default=False, kw_only=True)

    def as_in_r(self) -> Self:
        if self._nameless and self.scores is not None:
            return edited(self, scores=self.scores.reset_index(drop=True), _nameless=False)
        return FormulaFit.as_in_r(self)

    def from_r(self) -> Self:
        is_na = isinstance(self.n_obs, pd.Series)  # R's NA is logical here.
        return edited(self, n_obs=np.nan) if is_na else self

    def _text(self) -> str:
        call = "\n".join(call_lines(self.call, cutoff=70))
        count = "NA" if pd.isna(self.n_obs) else int(self.n_obs)
        return (
            f"Call:\n{call}\n\nStandard deviations:\n{value_text(self.sdev)}\n\n"
            f" {len(self.scale)}  variables and  {count} observations."
        )


@result
class PrinCompSummary(PrinComp):
    """The result of ``summary(princomp(...))``: the components of `PrinComp`, and two more.

    ``r.print(x, digits=3, loadings=True, cutoff=0.1)`` shows the loadings with `digits` decimals.

    Attributes
    ----------
    cutoff : float
        Smaller loadings are printed as blanks.
    print_loadings : bool
        Whether the loadings are printed.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.princomp(r.datasets.load("USArrests"), cor=True))
    Importance of components:
                              Comp.1    Comp.2    Comp.3     Comp.4
    Standard deviation     1.5748783 0.9948694 0.5971291 0.41644938
    Proportion of Variance 0.6200604 0.2474413 0.0891408 0.04335752
    Cumulative Proportion  0.6200604 0.8675017 0.9566425 1.00000000
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.princomp",)

    cutoff: float = field(kw_only=True)
    print_loadings: bool = field(kw_only=True)

    def _text(
        self, digits: int | None = None, loadings: bool | None = None, cutoff: float | None = None
    ) -> str:
        sdev, names = read_vector(self.sdev, "sdev")
        total = long_sum(frozen(sdev**2))
        shares = sdev**2 / total if total else np.full(len(sdev), NAN)
        rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
        importance = frame(np.array([sdev, shares, shares.cumsum()]), rows, names)
        text = f"Importance of components:\n{value_text(importance)}"
        if not as_bool(self.print_loadings if loadings is None else loadings, "loadings"):
            return text
        cutoff = self.cutoff if cutoff is None else cutoff
        return f"{text}\n{blanked_text(self.loadings, digits or 3, cutoff)}"


@summary.register(PrinComp)
def _summary(
    object: PrinComp, loadings: bool = False, cutoff: float = 0.1, **arguments: Any
) -> PrinCompSummary:
    require_known(arguments, ("loadings", "cutoff"), object)
    parts = {part.name: getattr(object, part.name) for part in fields(PrinComp)}
    return PrinCompSummary(
        **parts, cutoff=as_float(cutoff, "cutoff"), print_loadings=as_bool(loadings, "loadings")
    )


@predict.register(PrinComp)
@r_method(allows=[allow.sums(among="all")])
def _predict(object: PrinComp, newdata: TableLike | None = None) -> pd.DataFrame:
    if newdata is None:
        if object.scores is None:
            raise RefusedError("the fit has no scores, and R would give NULL: give `newdata`")
        return object.own_scores()
    loadings = read_matrix(object.loadings, "loadings", derived=True)
    center, scale = read_vector(object.center, "center"), read_vector(object.scale, "scale")
    require_same_order(loadings.index, center.index, "loadings", "center")
    require_same_order(loadings.index, scale.index, "loadings", "scale")
    matrix = fitted_columns(newdata, loadings)
    if len(matrix.values) == 1 and loadings.index is not None:
        depart("R takes one row of a matrix for a column", R_FAILS, "rownames")
    return project(matrix, center.values, scale.values, loadings)


@as_ordination.register(PrinComp)
def _as_ordination(x: PrinComp, name: str = "x") -> Ordination:
    return Ordination(
        read_vector(x.sdev, f"{name}.sdev").values, pd.DataFrame(x.loadings), x.scores
    )
