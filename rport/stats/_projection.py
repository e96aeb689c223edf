"""Projecting the rows of a table on principal axes."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import WHOLE_RESULT, RefusedError, depart
from rport._core.inputs import Matrix, as_pandas, frame, frozen, read_matrix
from rport._core.labels import require_same_order
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._runtime import lapack
from rport.base.scale import standardize
from rport.stats import _svd


def project(
    x: Matrix, center: Floats | None, scale: Floats | None, rotation: Matrix
) -> pd.DataFrame:
    """The scores of the rows of `x`, whose columns are those of `fitted_columns`."""
    n, (p, count) = len(x.values), rotation.values.shape
    require_memory(8 * n * count, f"predicting {n:,} rows", "predict fewer rows at a time")
    rows = row_blocks(x, center, scale)
    scores = lapack.run(lambda: _svd.project(rows, n, rotation.values), max(n, count) * p)
    return frame(scores, x.index, rotation.columns)


def row_blocks(x: Matrix, center: Floats | None, scale: Floats | None) -> _svd.Rows:
    """Rows are standardized a block at a time, so that no second copy of the data is held."""

    def rows(start: int, stop: int) -> Floats:
        block = x.values[start:stop]
        if not block.flags.forc:
            block = frozen(np.asfortranarray(block))
        return standardize(block, center, scale)

    return rows


def fitted_columns(newdata: Any, rotation: Matrix) -> Matrix:
    """The columns that a fit needs: by name if its loadings have names, and else by position."""
    table = as_pandas(newdata, "newdata")
    if table.ndim != 2:
        raise ValueError("`newdata` must be a table; for one row, pass `df.loc[[label]]`")
    if rotation.index is None:
        if isinstance(table, pd.DataFrame):
            fitted = pd.RangeIndex(len(rotation.values))
            require_same_order(fitted, table.columns, "rotation", "newdata.columns")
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
            )
        return read_matrix(table, "newdata")
    places = np.flatnonzero(given.isin(wanted))
    offered = given[places]
    if repeated := [*wanted[wanted.duplicated()], *offered[offered.duplicated()]]:
        raise RefusedError(
            f"several columns are named {repeated[0]!r}; R would use only the first: rename them"
        )
    return read_matrix(table.iloc[:, places[offered.get_indexer(wanted)]], "newdata")
