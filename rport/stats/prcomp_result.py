"""R's class ``prcomp``, with its methods."""

from dataclasses import field, fields
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._attributes import scaling_of
from rport._core import allow
from rport._core.arguments import as_bool
from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import Matrix, frame, frozen, read_matrix, read_vector
from rport._core.labels import require_same_order
from rport._core.nan import mark_nan
from rport._core.registry import r_method
from rport._core.result import component, result
from rport._core.types import Floats, TableLike
from rport._format import default_digits, value_text
from rport._format.rounding import round_to
from rport._kernels.extended import long_sum
from rport.base.summary import require_known, summary
from rport.generics import Ordination, as_ordination, predict
from rport.stats._formula import FormulaFit
from rport.stats._projection import fitted_columns, project

_ROUNDING = 1e-12  # More than is left of a mean of 0, or a deviation of 1, after scaling.
_LARGEST_TO_SQUARE = 1e150


@result
class PRComp(FormulaFit):
    """The result of `prcomp`.

    Attributes
    ----------
    sdev : array of float
        The standard deviations (with n - 1) of all min(n, p) components, whatever `rank` and `tol`.
    rotation : DataFrame
        The loadings: a row for each variable, and the columns PC1, PC2, ....
    center, scale : Series or False
        The numbers that were subtracted and divided by, or False where that step was not taken.
    x : DataFrame or None
        The scores, with the index of the data, or None with ``retx=False``.
    call : str or None
        With a formula, the call.
    na_action : Series or None
        With a formula, the numbers (from 1) of the incomplete rows, under their own labels.

    Notes
    -----
    ``r.summary(fit)`` gives a `PRCompSummary`, and ``r.print(fit, print_x=True)`` prints the
    scores.

    ``r.predict(fit, newdata)`` gives the scores of new rows. It picks their columns by name if the
    fit has names, and else by position. A row with NA gets NA. It uses the fit as it stands, so a
    negated `rotation` negates the scores. `newdata` is in the units of the table that `prcomp` was
    given. For ``prcomp(scale(x))`` that means scaled data, although `scale` shows the earlier
    divisors, as R's does. To predict from raw data, fit with ``prcomp(x, scale=True)``.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.prcomp(r.datasets.load("USArrests"), scale=True)
    >>> r.print(fit.rotation["PC1"])
        Murder    Assault   UrbanPop       Rape
    -0.5358995 -0.5831836 -0.2781909 -0.5434321
    """

    r_class: ClassVar[tuple[str, ...]] = ("prcomp",)
    r_allows: ClassVar[tuple[allow.Allowance, ...]] = (
        allow.Axes(values="sdev", vectors=("rotation",), scores=("x",)),
    )
    _scores_name: ClassVar[str] = "x"

    sdev: Floats
    rotation: pd.DataFrame
    center: pd.Series | bool
    scale: pd.Series | bool
    x: pd.DataFrame | None = component(optional=True, rows=True, default=None)
    call: str | None = component(optional=True, default=None)
    na_action: pd.Series | None = component(optional=True, rows=True, default=None)
    # The steps that an earlier `scale` took, and which R reports as if prcomp had taken them.
    _inherited: tuple[str, ...] = field(default=(), kw_only=True)
    # Whether the reported steps then lead from the raw data to the scores, as R's predict assumes.
    _reports_all_steps: bool = field(default=False, kw_only=True)
    _numbered: bool = field(default=False, kw_only=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if vars(self).pop("_scaled_mark", None):  # How 0.1.0 stored it.
            self._reports_all_steps = True

    def _text(self, print_x: bool = False) -> str:
        rows, columns = np.shape(self.rotation)
        parts = [
            f"Standard deviations (1, .., p={np.size(self.sdev)}):\n{value_text(self.sdev)}",
            f"Rotation (n x k) = ({rows} x {columns}):\n{value_text(self.rotation)}",
        ]
        if as_bool(print_x, "print_x") and self.x is not None:
            parts.append(f"Rotated variables:\n{value_text(self.x)}")
        return "\n\n".join(parts)


@result
class PRCompSummary(PRComp):
    """The result of ``summary(prcomp(...))``: the components of `PRComp`, and `importance`.

    Attributes
    ----------
    importance : DataFrame
        Each component's standard deviation, its proportion of the variance and the running total.
        As in R, the proportions are rounded to five decimals.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.prcomp(r.datasets.load("USArrests"), scale=True))
    Importance of components:
                              PC1    PC2     PC3     PC4
    Standard deviation     1.5749 0.9949 0.59713 0.41645
    Proportion of Variance 0.6201 0.2474 0.08914 0.04336
    Cumulative Proportion  0.6201 0.8675 0.95664 1.00000
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.prcomp",)
    r_allows = (*PRComp.r_allows, allow.lapack("importance", among="all"))

    importance: pd.DataFrame = field(kw_only=True)

    def _text(self, digits: int | None = None) -> str:  # type: ignore[override]
        digits = max(3, default_digits() - 3) if digits is None else digits
        kept, total = self.rotation.shape[1], np.size(self.sdev)
        which = f"first k={kept} (out of {total}) " if kept < total else ""
        table = value_text(self.importance.iloc[:, :kept], digits=digits)
        return f"Importance of {which}components:\n{table}"


@summary.register(PRComp)
def _summary(object: PRComp, **arguments: Any) -> PRCompSummary:
    require_known(arguments, (), object)
    sdev = read_vector(object.sdev, "sdev").values
    names = [str(name) for name in object.rotation.columns]
    if len(names) > len(sdev):
        raise ValueError(f"`rotation` has {len(names)} columns, but `sdev` {len(sdev)} values")
    importance = frame(
        np.array([sdev, *_proportions(sdev)]),
        ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"],
        names + [""] * (len(sdev) - len(names)),
    )
    parts = {part.name: getattr(object, part.name) for part in fields(PRComp)}
    return PRCompSummary(**parts, importance=importance)


@predict.register(PRComp)
@r_method(allows=[allow.sums(among="all")])
def _predict(object: PRComp, newdata: TableLike | None = None) -> pd.DataFrame:
    if newdata is None:
        if object.x is None:
            raise ValueError("the fit has no scores: give `newdata`, or fit with `retx=True`")
        return object.own_scores()
    rotation = read_matrix(object.rotation, "rotation", derived=True)
    matrix, applied = fitted_columns(newdata, rotation), scaling_of(newdata)
    center, scale = (_step(object, name, rotation, applied) for name in ("center", "scale"))
    scores = project(matrix, center, scale, rotation)
    if object._reports_all_steps and not applied and not _are_own_scores(scores, object):
        raise RefusedError(
            "the fit was made on the result of `scale`, and nothing shows whether `newdata` "
            "is raw, as R assumes, or scaled too: fit the raw data with `center` and `scale`"
        )
    return scores


@as_ordination.register(PRComp)
def _as_ordination(x: PRComp, name: str = "x") -> Ordination:
    return Ordination(read_vector(x.sdev, f"{name}.sdev").values, x.rotation, x.x)


def _step(fit: PRComp, name: str, rotation: Matrix, applied: dict[str, Floats]) -> Floats | None:
    """The centres or divisors to use on new data, to which `scale` has `applied` some already."""
    if fit[name] is False:
        return None
    if name in fit._inherited:
        depart("R's predict repeats the scaling that the data had before prcomp", WHOLE_RESULT)
        return None
    values, variables = read_vector(fit[name], name)
    if len(values) != len(rotation.values):
        raise ValueError(
            f"the fit's `{name}` has {len(values)} values, but its `rotation` has "
            f"{len(rotation.values)} rows"
        )
    require_same_order(rotation.index, variables, "rotation", name)
    already = applied.get(f"scaled:{name}")
    neutral = 1.0 if name == "scale" else 0.0
    has_effect = not np.allclose(values, neutral, rtol=0, atol=_ROUNDING)
    if has_effect and already is not None and np.array_equal(np.sort(already), np.sort(values)):
        raise RefusedError(
            f"`newdata` already had the fit's `{name}` applied by `scale`, and R would apply it a "
            "second time: fit the raw data with `center` and `scale`, and pass raw `newdata`"
        )
    return values


def _are_own_scores(scores: pd.DataFrame, fit: PRComp) -> bool:
    """Whether the fit has the same scores under these labels, which proves the rows' units."""
    if fit.x is None or not fit.x.index.is_unique or not scores.index.isin(fit.x.index).all():
        return False
    own = fit.x.loc[scores.index].to_numpy()
    noise = _ROUNDING * np.abs(own).max(initial=0)
    return own.shape == scores.shape and np.allclose(scores, own, atol=noise)


def _proportions(sdev: Floats) -> list[list[float]]:
    """Each component's share of the variance and the running total, to R's five decimals."""
    largest = np.abs(sdev).max()
    if 0 < largest < 1 / _LARGEST_TO_SQUARE or _LARGEST_TO_SQUARE < largest < np.inf:
        depart(
            "the squares of the standard deviations leave the range of a double in R",
            "importance",
        )
        sdev = sdev / largest
    with np.errstate(all="ignore"):
        total = np.float64(long_sum(frozen(sdev**2)))
        shares = mark_nan(sdev**2 / total, total)
    return [[round_to(share, 5) for share in row.tolist()] for row in (shares, shares.cumsum())]
