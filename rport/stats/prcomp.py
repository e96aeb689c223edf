"""R's ``prcomp``, with ``predict`` and ``summary``."""

from dataclasses import field, fields
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.arguments import as_bool, as_float, as_int
from rport._core.attributes import SCALING, named_scaling, scaling_of
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, RefusedError, TooLargeError, depart
from rport._core.inputs import (
    Matrix,
    as_pandas,
    frame,
    frozen,
    read_matrix,
    read_vector,
    require_finite,
    series,
)
from rport._core.memory import require_memory
from rport._core.registry import r_function, r_method
from rport._core.result import Result, component, result
from rport._core.types import Floats
from rport._kernels.extended import long_sum
from rport._runtime import lapack
from rport.base.scale import scaling, standardize
from rport.generics import Ordination, as_ordination, predict
from rport.stats import _svd
from rport.stats._formula import formula_text, model_frame

_FORMULA_PARAMETERS = ("formula", "data", "subset", "na.action")


@r_function("stats", formula=True)
def prcomp(
    x: Any = None,
    retx: Any = True,
    center: Any = True,
    scale: Any = False,
    tol: float | None = None,
    rank: int | None = None,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
) -> "PRComp":
    """Principal components, by a singular value decomposition, with R's signs.

    R: ``prcomp(x, scale. = TRUE, rank. = 2)``. rport: ``r.prcomp(x, scale=True, rank=2)``.
    R: ``prcomp(~ . - Species, data = iris)``. rport: ``r.prcomp("~ . - Species", data=iris)``.

    `center` and `scale` are as in `scale`. At most `rank` components are kept, and only those
    whose standard deviation exceeds `tol` times the first's; `sdev` always has them all.
    """
    if formula is None and not (isinstance(x, str) and "~" in x):
        if data is not None or subset is not None or na_action is not None:
            raise TypeError("`data`, `subset` and `na_action` go only with a formula")
        fit = _fit(read_matrix(x), "x", retx, center, scale, tol, rank)
        _name_given_vectors(fit, center, scale)
        _inherit_scaling(fit, x)
        return fit
    if formula is not None and x is not None:
        raise TypeError("give `x` or `formula`, not both")
    if data is None and np.ndim(retx):  # R's formula method takes `data` second.
        data, retx = retx, True
    formula = x if formula is None else formula
    table, complete, action = model_frame(formula, data, subset, na_action)
    fit = _fit(read_matrix(table[complete], "data"), "data", retx, center, scale, tol, rank)
    _name_given_vectors(fit, center, scale)
    text = f"formula = {formula_text(formula)}"
    call = call_text("prcomp", _FORMULA_PARAMETERS, f"{text}, data = data")
    fit.call = call.replace(f'formula = "{formula}"', text)
    if not complete.all():
        fit.na_action = series(np.flatnonzero(~complete) + 1, table.index[~complete])
        if action == "exclude" and fit.x is not None:
            scores = np.full((len(table), fit.x.shape[1]), np.nan)
            scores[complete] = fit.x
            fit.x = frame(scores, table.index, fit.x.columns)
    return fit


@result
class PRComp(Result):
    """The result of `prcomp`. `center` and `scale` are False where that step was not taken."""

    r_class: ClassVar[tuple[str, ...]] = ("prcomp",)
    r_allows: ClassVar[tuple[allow.Allowance, ...]] = (
        allow.Axes(values="sdev", vectors=("rotation",), scores=("x",)),
    )

    sdev: Floats
    rotation: pd.DataFrame
    center: pd.Series | bool
    scale: pd.Series | bool
    x: pd.DataFrame | None = component(optional=True, rows=True, default=None)
    call: str | None = component(optional=True, default=None)
    na_action: pd.Series | None = component(optional=True, rows=True, default=None)
    # The steps that an earlier `scale` took, and which R reports as if prcomp had taken them.
    _inherited: tuple[str, ...] = field(default=(), kw_only=True)
    # That earlier scaling's mark, if the reported steps lead from the raw data to the scores.
    _scaled_mark: dict[Any, Any] | None = field(default=None, kw_only=True)

    def _text(self, print_x: bool = False) -> str:
        from rport._format import value_text

        rows, columns = np.shape(self.rotation)
        parts = [
            f"Standard deviations (1, .., p={np.size(self.sdev)}):\n{value_text(self.sdev)}",
            f"Rotation (n x k) = ({rows} x {columns}):\n{value_text(self.rotation)}",
        ]
        if as_bool(print_x, "print_x") and self.x is not None:
            parts.append(f"Rotated variables:\n{value_text(self.x)}")
        return "\n\n".join(parts)

    def _summary(self) -> "PRCompSummary":
        sdev = read_vector(self.sdev, "sdev").values
        names = [str(name) for name in self.rotation.columns]
        if len(names) > len(sdev):
            raise ValueError(f"`rotation` has {len(names)} columns, but `sdev` {len(sdev)} values")
        importance = frame(
            np.array([sdev, *_proportions(sdev)]),
            ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"],
            names + [""] * (len(sdev) - len(names)),
        )
        parts = {each.name: getattr(self, each.name) for each in fields(PRComp)}
        return PRCompSummary(**parts, importance=importance)


@result
class PRCompSummary(PRComp):
    """The result of ``summary(prcomp(...))``: the fit's components and `importance`."""

    r_class: ClassVar[tuple[str, ...]] = ("summary.prcomp",)
    r_allows = (*PRComp.r_allows, allow.lapack("importance", among="all"))

    importance: pd.DataFrame = field(kw_only=True)

    def _text(self, digits: int | None = None) -> str:  # type: ignore[override]
        from rport._format import default_digits, value_text

        digits = max(3, default_digits() - 3) if digits is None else digits
        kept, total = self.rotation.shape[1], np.size(self.sdev)
        which = f"first k={kept} (out of {total}) " if kept < total else ""
        table = value_text(self.importance.iloc[:, :kept], digits=digits)
        return f"Importance of {which}components:\n{table}"


@predict.register(PRComp)
@r_method(allows=[allow.sums(among="all")])
def _predict(object: PRComp, newdata: Any = None) -> pd.DataFrame:
    if newdata is None:
        if object.x is None:
            raise ValueError("the fit has no scores: give `newdata`, or fit with `retx=True`")
        return object.x.copy()
    rotation = read_matrix(object.rotation, "rotation")
    matrix = _fitted_columns(newdata, rotation)
    center, scale = (_step(object, name, rotation, newdata) for name in ("center", "scale"))
    n, count = len(matrix.values), rotation.values.shape[1]
    require_memory(8 * n * count, f"predicting {n:,} rows", "predict fewer rows at a time")
    rows = _standardized_rows(matrix, center, scale)
    scores = lapack.run(
        lambda: _svd.project(rows, n, rotation.values), max(n, count) * len(rotation.values)
    )
    return frame(scores, matrix.index, rotation.columns)


@as_ordination.register(PRComp)
def _as_ordination(x: PRComp, name: str = "x") -> Ordination:
    return Ordination(read_vector(x.sdev, f"{name}.sdev").values, x.rotation, x.x)


def _fit(x: Matrix, name: str, retx: Any, center: Any, scale: Any, tol: Any, rank: Any) -> PRComp:
    n, p = x.values.shape
    if not n or not p:
        raise ValueError(f"`{name}` has no {'columns' if n else 'rows'}")
    retx = as_bool(retx, "retx")
    most = min(n, p) if rank is None else min(n, p, as_int(rank, "rank"))
    tol = None if tol is None else as_float(tol, "tol")
    _require_room(n, p, most if retx else 0)
    means, divisors = scaling(x, center, scale)
    if divisors is not None and not divisors.all():
        require_finite(x, name)
        raise ValueError(
            f"{x.column(int(np.argmax(divisors == 0)))} of `{name}` is constant or has a `scale` "
            "of 0, so it cannot be scaled to unit variance: drop it"
        )

    def keep(values: Floats) -> int:
        if not np.isfinite(values[0]):
            raise _svd.NotFiniteError
        if tol is None:
            return most
        sdev = _deviations(values, n)
        if not (count := int((sdev > sdev[0] * tol).sum())):
            raise ValueError(f"no component has a standard deviation above `tol` = {tol} x PC1's")
        return min(most, count)

    rows = _standardized_rows(x, means, divisors)
    try:
        svd = lapack.run(lambda: _svd.decompose(rows, n, p, keep, retx), n * p)
    except _svd.NotFiniteError:
        require_finite(x, name)
        raise ValueError(
            f"`{name}` is not finite once centred and scaled: `center` or `scale` holds NA or an "
            "infinity, or the values are too large for a double"
        ) from None
    names = _component_names(svd.vectors.shape[1])
    return PRComp(
        sdev=_deviations(svd.values, n),
        rotation=frame(svd.vectors, x.columns, names),
        center=means is not None and series(means, x.columns),
        scale=divisors is not None and series(divisors, x.columns),
        x=None if svd.scores is None else frame(svd.scores, x.index, names),
    )


def _require_room(n: int, p: int, scores: int) -> None:
    job = f"prcomp of {n:,} x {p:,} values"
    if min(n, p) > _svd.LARGEST_RANK:
        raise TooLargeError(f"{job}: LAPACK takes at most {_svd.LARGEST_RANK:,} rows or columns")
    require_memory(
        _svd.memory_needed(n, p, scores), job, "use `rank` or `retx=False`, or fewer columns"
    )


def _deviations(singular_values: Floats, n: int) -> Floats:
    return singular_values / max(1, n - 1) ** 0.5


def _standardized_rows(x: Matrix, center: Floats | None, scale: Floats | None) -> _svd.Rows:
    """Rows are standardized a block at a time, so that no second copy of the data is held."""

    def rows(start: int, stop: int) -> Floats:
        block = x.values[start:stop]
        if not block.flags.forc:
            block = frozen(np.asfortranarray(block))
        return standardize(block, center, scale)

    return rows


@lru_cache(maxsize=32)
def _component_names(count: int) -> pd.Index:
    return pd.Index([f"PC{j + 1}" for j in range(count)])


def _name_given_vectors(fit: PRComp, center: Any, scale: Any) -> None:
    """R returns a numeric `center` or `scale` as it was given, with its own names or none."""
    for name, given in (("center", center), ("scale", scale)):
        if type(given) is not bool and fit[name] is not False and np.asarray(given).dtype != bool:
            fit[name] = series(fit[name].to_numpy(), read_vector(given, name).index)


def _inherit_scaling(fit: PRComp, x: Any) -> None:
    """For a step that prcomp does not take, R reports the one that an earlier `scale` took."""
    earlier = named_scaling(x)
    if not earlier:
        return
    from_raw = fit.center is False and (fit.scale is False or "scaled:scale" not in earlier)
    for name, which in zip(("center", "scale"), SCALING, strict=True):
        if fit[name] is False and which in earlier:
            fit[name] = earlier[which]
            fit._inherited += (name,)
    if from_raw:
        fit._scaled_mark = dict(x.attrs)


def _step(fit: PRComp, name: str, rotation: Matrix, newdata: Any) -> Floats | None:
    """The centres or divisors that `predict` applies."""
    if fit[name] is False:
        return None
    marked = scaling_of(newdata)
    if name in fit._inherited:
        if fit._scaled_mark and not marked and getattr(newdata, "attrs", 0) != fit._scaled_mark:
            raise RefusedError(
                "the fit was made on the result of `scale`, and nothing shows whether `newdata` "
                "is raw, as R assumes, or scaled too: fit the raw data with `center` and `scale`"
            )
        depart(
            "R's predict repeats the scaling that the data had before prcomp", WHOLE_RESULT, R_FAILS
        )
        return None
    values = read_vector(fit[name], name).values
    if len(values) != len(rotation.values):
        raise ValueError(
            f"the fit's `{name}` has {len(values)} values, but its `rotation` has "
            f"{len(rotation.values)} rows"
        )
    already = marked.get(f"scaled:{name}")
    idle = np.allclose(values, name == "scale", rtol=0, atol=1e-12)
    if already is not None and not idle and np.array_equal(np.sort(already), np.sort(values)):
        raise RefusedError(
            f"`newdata` already had the fit's `{name}` applied by `scale`, and R would apply it a "
            "second time: fit the raw data with `center` and `scale`, and pass raw `newdata`"
        )
    return values


def _fitted_columns(newdata: Any, rotation: Matrix) -> Matrix:
    table = as_pandas(newdata, "newdata")
    if table.ndim != 2:
        raise ValueError("`newdata` must be a table; for one row, pass `df.loc[[label]]`")
    if rotation.index is None:
        if table.shape[1] != len(rotation.values):
            raise ValueError(
                f"`newdata` has {table.shape[1]} columns, but the fit has {len(rotation.values)}"
            )
        return read_matrix(table, "newdata")
    wanted = pd.Index([str(name) for name in rotation.index])
    given = pd.Index([str(name) for name in getattr(table, "columns", ())])
    if not wanted.isin(given).all():
        absent = wanted[~wanted.isin(given)][0]
        raise ValueError(f"`newdata` has no column named {absent!r}, which the fit needs")
    if given.equals(wanted):
        if wanted.has_duplicates:
            depart(
                "R uses the first of several columns of one name for all of them",
                WHOLE_RESULT,
                R_FAILS,
            )
        return read_matrix(table, "newdata")
    places = np.flatnonzero(given.isin(wanted))
    if len(repeated := [*wanted[wanted.duplicated()], *given[places][given[places].duplicated()]]):
        raise RefusedError(
            f"several columns are named {repeated[0]!r}; R would use only the first: rename them"
        )
    return read_matrix(table.iloc[:, places[given[places].get_indexer(wanted)]], "newdata")


def _proportions(sdev: Floats) -> list[list[float]]:
    """Each component's share of the variance and the running total, to R's five decimals."""
    from rport._format.rounding import round_to

    largest = np.abs(sdev).max()
    if 0 < largest < 1e-150 or 1e150 < largest < np.inf:
        depart(
            "the squares of the standard deviations leave the range of a double in R",
            WHOLE_RESULT,
            R_FAILS,
        )
        sdev = sdev / largest
    with np.errstate(all="ignore"):
        shares = sdev**2 / np.float64(long_sum(frozen(sdev**2)))
    return [[round_to(share, 5) for share in each.tolist()] for each in (shares, shares.cumsum())]
