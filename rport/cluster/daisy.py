"""The cluster package's ``daisy``."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, choice
from rport._core.diagnose import reject_misread
from rport._core.errors import (
    R_FAILS,
    WHOLE_RESULT,
    DataWarning,
    ExtraWarning,
    RefusedError,
    depart,
    warn,
)
from rport._core.inputs import Matrix, as_pandas, frozen, read_vector
from rport._core.labels import match_rows, names_of, row_order
from rport._core.memory import require_memory
from rport._core.registry import r_function
from rport._core.types import Floats, TableLike, VectorLike
from rport._format import is_matrix
from rport._kernels.gower import BY_GAP, BY_MATCH, BY_PRESENCE, gower
from rport._runtime.threads import for_each, spans
from rport.cluster._pam_input import BARE, by_mean_deviation, measure
from rport.cluster._variables import Warnings, read_variables
from rport.cluster.dissimilarity import Dissimilarity

_RULES = {"N": BY_MATCH, "S": BY_MATCH, "A": BY_PRESENCE}
_TERMS_PER_PIECE = 2**23


@r_function("cluster")
def daisy(
    x: TableLike,
    metric: Literal["euclidean", "manhattan", "gower"] | str = "euclidean",
    stand: bool = False,
    type: Mapping[str, Any] | None = None,
    weights: VectorLike | float | None = None,
    warnBin: bool | None = None,
    warnAsym: bool | None = None,
    warnConst: bool | None = None,
    warnType: bool = True,
) -> Dissimilarity:
    """Measure how far apart the rows of a table are, whose columns may be of mixed types.

    R: ``daisy(x, "gower", type = list(asymm = "smoker"))``.
    rport: ``r.daisy(x, "gower", type={"asymm": "smoker"})``.

    Parameters
    ----------
    x : table
        The observations, with NA where a value is missing. Numbers are interval scaled, ordered
        categoricals ordinal, other categoricals and text nominal, and booleans asymmetric binary.
        A polars `Enum` is ordered.
    metric : {"euclidean", "manhattan", "gower"}
        The measure. It is Gower's in any case if some column is not interval scaled.
    stand : bool
        Whether to centre each column and divide it by its mean absolute deviation. Gower's measure
        divides by the range instead.
    type : dict, optional
        For each type, its columns, by name or by number from 1.

        - "symm", "asymm": binary, as 0 and 1 or as two levels. For "asymm", a pair of zeros (or of
          first levels) does not count.
        - "logratio": positive numbers, measured by their logarithm to base 10.
        - "ordratio": numbers of which only the order counts.
        - "factor", "ordered", "numeric", "integer": nominal, ordinal or interval scaled. As by R's
          ``ordered``, text is put in alphabetical order: for another, pass a categorical.
    weights : vector, optional
        Each column's weight in Gower's measure. A Series or dict is matched by name.
    warnBin, warnAsym, warnConst : bool, optional
        Whether to warn of a numeric column with two values, of a boolean column without a type, and
        of a constant column with `stand`. By default, as `warnType`.
    warnType : bool
        The default for those three.

    Returns
    -------
    Dissimilarity
        A `Dist`, with NA for a pair that has no column to compare. It is R's bit for bit, except
        through the logarithm of "logratio".

    Examples
    --------
    >>> import pandas as pd, rport as r
    >>> people = pd.DataFrame({"age": [20, 30, 60], "town": ["Ely", "Rye", "Ely"]})
    >>> r.daisy(people)
    Dissimilarities :
          1     2
    2 0.625
    3 0.500 0.875
    <BLANKLINE>
    Metric :  mixed ;  Types = I, N
    Number of objects : 3
    """
    metric = choice(metric, "metric", ("euclidean", "manhattan", "gower"))
    stand, warns = as_bool(stand, "stand"), as_bool(warnType, "warnType")
    flags = {"warnBin": warnBin, "warnAsym": warnAsym, "warnConst": warnConst}
    warnings = Warnings(*(warns if on is None else as_bool(on, name) for name, on in flags.items()))
    table = _read_table(x)
    n, labels = len(table), names_of(table.index)
    require_memory(4 * n * n, f"the dissimilarities of {n:,} rows", "use a sample, or `clara`")
    columns, letters = read_variables(table, type, warnings)
    _note_departures(x, type, columns, letters)
    types = None
    if metric == "gower" or set(letters) != {"I"}:
        if metric == "manhattan":
            warn('with mixed variables, the metric "gower" is used', DataWarning)
        values = _gower(columns, letters, _read_weights(weights, table.columns))
        metric, types = "mixed", pd.Index(letters)
    else:
        if weights is not None:
            warn('`weights` has no effect unless `metric` is "gower"', ExtraWarning)
        data = Matrix(frozen(columns.T.copy()), labels, names_of(table.columns))
        values = measure(_standardized(data, warnings) if stand else data, metric, {})
        values.setflags(write=True)
    has_gaps = len(values) > 0 and np.isnan(values.min())
    if has_gaps:
        values[np.isnan(values)] = np.nan  # 0 / 0 would print as NaN, and not as NA.
    return Dissimilarity(
        values,
        n,
        labels,
        **BARE,
        metric=metric,
        types=types,
        NA_message="NA-values in the dissimilarity matrix !" if has_gaps else None,
        _indexed=row_order(x) is not None,
        _labels_first=True,
    )


def _read_table(x: Any) -> pd.DataFrame:
    given = as_pandas(x, "x")
    if isinstance(given, pd.DataFrame):
        reject_misread(given, "x")
    elif given.ndim == 1 or given.dtype.kind not in "fiu":
        depart("R takes only a data frame or a numeric matrix", R_FAILS)
    table = pd.DataFrame(given).infer_objects()
    if 0 in table.shape:
        raise RefusedError(f"`x` is empty: it has {len(table)} rows and {table.shape[1]} columns")
    return table


def _note_departures(x: Any, types: Any, columns: Floats, letters: list[str]) -> None:
    is_table = isinstance(x, pd.DataFrame) and not is_matrix(x)
    if not is_table and {"logratio", "ordratio"} & set(types or ()):
        depart('R does not transform a "logratio" or "ordratio" column of a matrix', WHOLE_RESULT)
    if letters.count("T") > 1:
        depart('R ranks the values of all "ordratio" columns together', WHOLE_RESULT)
    if not (np.fmin.reduce(columns, axis=1) < np.fmax.reduce(columns, axis=1)).any():
        depart("where NA stands among constant columns, R takes every value for NA", WHOLE_RESULT)


def _read_weights(weights: Any, columns: pd.Index) -> Floats:
    if weights is None:
        return np.ones(len(columns))
    weights = as_pandas(weights, "weights")
    values = read_vector(match_rows(weights, columns, "weights", "x.columns"), "weights").values
    if len(values) not in (1, len(columns)):
        raise ValueError(f"`weights` has {len(values)} values for {len(columns)} columns")
    if not (np.isfinite(values) & (values >= 0)).all():
        raise RefusedError("`weights` must be finite numbers of 0 or more")
    return np.resize(values, len(columns))


def _gower(columns: Floats, letters: list[str], weights: Floats) -> Floats:
    rules = np.array([_RULES.get(letter, BY_GAP) for letter in letters])
    low = np.fmin.reduce(columns, axis=1, keepdims=True)
    if np.isnan(low).any():
        warn("a column of `x` holds only NA, and is left out", DataWarning)
    span = np.fmax.reduce(columns, axis=1, keepdims=True) - low
    is_scaled = (rules == BY_GAP)[:, None]
    columns = np.where(is_scaled, (columns - low) / np.where(span > 0, span, 1), columns)
    p, n = columns.shape
    out = np.empty(n * (n - 1) // 2)
    for_each(
        lambda span: gower(columns, rules, weights, *span, out),
        spans(n, _TERMS_PER_PIECE // (n * p)),
        "daisy",
    )
    return out


def _standardized(data: Matrix, warnings: Warnings) -> Matrix:
    """Unlike `pam`, `daisy` makes a constant column 0."""
    values = data.values.copy()
    constant = np.fmin.reduce(values) == np.fmax.reduce(values)
    if constant.any() and warnings.constant:
        listed = ", ".join(data.column(j) for j in np.flatnonzero(constant).tolist())
        warn(f"`x` is constant in {listed}, which is standardized to 0", DataWarning)
    values[:, constant] *= 0
    if not constant.all():
        varying = Matrix(frozen(values[:, ~constant]), data.index, None)
        values[:, ~constant] = by_mean_deviation(varying)[0].values
    return data._replace(values=frozen(values))
