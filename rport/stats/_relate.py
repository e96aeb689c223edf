"""What `var`, `cov` and `cor` share: reading two inputs, and R's rules for missing values."""

import math
from typing import Any

import numpy as np

from rport._core.arguments import choice
from rport._core.errors import R_FAILS, DataWarning, depart, warn
from rport._core.inputs import Matrix, frame, read_matrix
from rport._core.labels import require_same_order, row_order
from rport._core.memory import require_copies, require_memory
from rport._core.registry import R_WARNS_BY_CHANCE
from rport._core.types import Floats
from rport.stats._covariance import fill_complete, fill_pairwise, normalize, ranking_bytes, rescaled
from rport.stats._covariance_tiles import by_rows
from rport.stats._values import as_numbers

USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
METHODS = ("pearson", "kendall", "spearman")


def relate(x: Any, y: Any, use: str, method: str, correlate: bool) -> Any:
    """Covariances, or correlations: a float for two vectors, and otherwise a frame."""
    use, method = choice(use, "use", USES), choice(method, "method", METHODS)
    ranks_pairs = use == "pairwise.complete.obs" and method != "pearson"
    if ranks_pairs and not correlate:
        raise ValueError(f"`use` = {use!r} gives no covariances with `method` = {method!r}")
    given = {"x": as_numbers(x, "x")} | ({} if y is None else {"y": as_numbers(y, "y")})
    inputs = {name: read_matrix(table, name) for name, table in given.items()}
    first, second = inputs["x"], inputs.get("y", inputs["x"])
    if len(first.values) != len(second.values):
        raise ValueError(
            f"`x` has {len(first.values)} observations, but `y` has {len(second.values)}"
        )
    require_same_order(row_order(x), row_order(y), "x", "y")
    shape = first.values.shape[1], second.values.shape[1]
    require_memory(8 * math.prod(shape), f"a {shape[0]} x {shape[1]} result", "use fewer columns")
    _require_working_room(inputs, use, method)

    if method == "kendall" and use == "everything" and y is None and np.isnan(first.values).any():
        depart("R warns of a zero deviation on some runs only", R_WARNS_BY_CHANCE)
    variables = _observations_in_use(inputs, use, method)
    if correlate and method == "pearson":
        variables = [rescaled(table)[0] for table in variables]
    out = np.empty(shape)
    if ranks_pairs and y is None and out.size == 1:
        depart("R fails to rank a single column pairwise if it is short or constant", R_FAILS)
    if variables[0].shape[1] < 2 or out.size == 0:
        out[:] = np.nan
    elif use == "pairwise.complete.obs":
        if fill_pairwise(variables, method, correlate, out):
            warn("a standard deviation is zero, so some correlations are NA", DataWarning)
    else:
        spreads = fill_complete(variables, method, out)
        if correlate:
            normalize(out, spreads)
            _warn_of_constants(spreads, variables, inputs)
    if correlate and use == "everything" and y is None and len(first.values) > 1:
        np.fill_diagonal(out, 1.0)
    if all(table.ndim < 2 for table in given.values()):
        return float(out[0, 0])
    if method != "pearson" and use != "pairwise.complete.obs" and variables[0].shape[1] == 1:
        return frame(out)  # R loses the names when it ranks a single row.
    return frame(out, first.columns, second.columns)


def _require_working_room(inputs: dict[str, Matrix], use: str, method: str) -> None:
    values, names = inputs["x"].values, "` and `".join(inputs)
    n, count = len(values), sum(table.values.shape[1] for table in inputs.values())
    if method != "pearson":
        job = f"ranking the {n * count:,} values of `{names}`"
        require_memory(ranking_bytes(n, count), job, "use fewer rows or columns")
    elif use != "everything" or not values.flags.f_contiguous:
        require_copies(n * count, names)


def _observations_in_use(inputs: dict[str, Matrix], use: str, method: str) -> list[Floats]:
    """Each input with a row per variable, and without the observations that `use` drops."""
    variables = [table.values.T for table in inputs.values()]
    may_be_empty = use in ("everything", "na.or.complete") or (
        use == "pairwise.complete.obs"
        and method != "pearson"
        and len(inputs) == 1
        and len(variables[0]) > 0
    )
    if variables[0].size == 0 and not may_be_empty:
        raise ValueError(f"`x` is empty, which `use` = {use!r} does not allow")
    # R ranks a single row without looking at it, and the result is NA whatever it holds.
    if use == "all.obs" and (method == "pearson" or variables[0].shape[1] > 1):
        for name, table in inputs.items():
            if (missing := np.isnan(table.values)).any():
                i, j = divmod(int(missing.argmax()), missing.shape[1])
                raise ValueError(
                    f"`{name}` has a missing value (NA) in {table.row(i)}, {table.column(j)}, "
                    "which `use` = 'all.obs' does not allow"
                )
    elif use in ("complete.obs", "na.or.complete"):
        dropped = np.any([np.isnan(table).any(axis=0) for table in variables], axis=0)
        if use == "complete.obs" and dropped.all():
            raise ValueError("every row has a missing value (NA), so no complete row is left")
        if dropped.any():
            variables = [table.compress(~dropped, axis=1) for table in variables]
    return [by_rows(table) for table in variables]


def _warn_of_constants(
    spreads: list[Floats], variables: list[Floats], inputs: dict[str, Matrix]
) -> None:
    if all(map(np.all, spreads)):
        return
    # R is silent where missing values would have made the same correlations NA.
    complete: list[Any] = [~np.isnan(table).any(axis=1) for table in variables]
    if not (
        complete[0][1:].any() if len(complete) == 1 else complete[0].any() and complete[1].any()
    ):
        return
    for (name, table), spread in zip(inputs.items(), spreads, strict=True):
        if (flat := spread == 0).any():
            where = f"{table.column(int(flat.argmax()))} of " if len(flat) > 1 else ""
            warn(f"the standard deviation of {where}`{name}` is zero, which gives NA", DataWarning)
            return
