"""Counting the values of one vector, or the pairs of values of two."""

import re
from collections.abc import Sequence
from types import EllipsisType
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_int, choice
from rport._core.call import RCall, call_text
from rport._core.errors import WHOLE_RESULT, depart, warn
from rport._core.inputs import as_pandas
from rport._core.labels import names_of, require_same_order, row_order
from rport._core.language import NAME_PATTERN
from rport._core.layout import Layout, Stored
from rport._core.memory import require_memory
from rport._core.registry import TABLES, RArgument, r_function
from rport._core.types import Ints, TableLike, VectorLike
from rport._format.atomic import columns as laid_out
from rport._format.shown import Shown
from rport.base.categorical import NA_LEVEL, NO_NA_LEVEL
from rport.base.factor import Factor, read_factor

_ONLY_NA = (np.nan,)
_PARAMETERS = ("..1", "..2", "exclude", "useNA", "dnn", "deparse.level")


def _matrix_as_cells(argument: RArgument) -> RArgument:
    """R counts all cells of a matrix together, which `table` does for an array."""
    if isinstance(argument.value, pd.DataFrame) and _format.is_matrix(argument.value):
        return argument._replace(value=argument.value.to_numpy())
    return argument


def _titled_by_r(arguments: list[RArgument]) -> list[RArgument]:
    """The margins are titled with the code of the call, which in a replay is R's."""
    arguments = [_matrix_as_cells(argument) for argument in arguments]
    options = {"exclude", "useNA", "dnn", "deparse_level"}
    given = {argument.name: argument.value for argument in arguments}
    vectors = [argument for argument in arguments if argument.name not in options]
    if "dnn" in given or any(isinstance(vector.value, (dict, list)) for vector in vectors):
        return arguments
    if any(isinstance(vector.value, pd.DataFrame) for vector in vectors):
        return arguments
    level = given.get("deparse_level", 1)

    def title(vector: RArgument) -> str:
        is_name = re.fullmatch(rf"`[^`]+`|{NAME_PATTERN}", vector.code)
        is_constant = vector.code in ("TRUE", "FALSE", "NA", "NULL", "NaN", "Inf")
        is_shown = level == 2 or (level == 1 and is_name and not is_constant)
        return vector.name or (vector.code.strip("`") if is_shown else "")

    return [
        *(vector._replace(name="") for vector in vectors),
        *(argument for argument in arguments if argument.name in options),
        RArgument("dnn", [title(vector) for vector in vectors]),
    ]


@r_function("base", takes=TABLES, general=True, eager=True, sorts_text=True, adapt=_titled_by_r)
def table(
    *vectors: TableLike,
    exclude: float | VectorLike | None = _ONLY_NA,
    useNA: Literal["no", "ifany", "always"] | str | None = None,
    dnn: Sequence[str] | EllipsisType | None = ...,
    deparse_level: int = 1,
    **named: VectorLike,
) -> "Table | CrossTable":
    """Count each value of one vector, or each pair of values of two.

    R: ``table(y, km$cluster, useNA = "ifany")``. rport: ``r.table(y, km.cluster, useNA="ifany")``.

    Parameters
    ----------
    *vectors : vector or DataFrame
        One vector or two, or a DataFrame of one or two columns. The cells of a 2-D array, or of a
        DataFrame without column names, count as one vector.
    exclude : vector or None, default NA
        Values that are not counted. Give None, or values without NA, to count NA.
    useNA : {"no", "ifany", "always"}, optional
        Whether NA has a row or column. The default is "no", unless `exclude` lets NA through.
    dnn : str, sequence of str or None, optional
        The headers. None leaves out their lines.
    deparse_level : {0, 1, 2}, default 1
        Without `dnn`, a keyword is a header. At level 1 so is a plain variable's name, and at level
        2 any expression. They are read from the caller's source, and are blank if there is none.
    **named : vector
        Vectors that are given under their headers.

    Returns
    -------
    Table or CrossTable
        A Series of counts for one vector, and a DataFrame for two. The levels keep their types.

    Notes
    -----
    Text is ordered as in an English locale: a A b B, with accented letters beside their plain ones.
    A categorical keeps its own order and its unused levels. Numbers that agree to 15 digits are one
    level. Two vectors whose labels are in different orders are refused.

    Examples
    --------
    >>> import rport as r
    >>> cars = r.datasets.load("mtcars")
    >>> r.table(cyl=cars["cyl"], am=cars["am"])
       am
    cyl  0  1
      4  3  8
      6  4  3
      8 12  2
    """
    written = call_text("table", _PARAMETERS, "")
    titles = _titles(written, len(vectors), as_int(deparse_level, "deparse_level", 0, 2))
    given = [*zip(titles, vectors, strict=True), *named.items()]
    if len(given) == 1 and _has_variables(only := _read(given[0][1], "x")):
        given = list(only.items())
    if not given:
        raise ValueError("there is nothing to count: give one vector or two")
    if len(given) > 2:
        raise NotImplementedError(
            f"`table` counts one or two vectors, not {len(given)}: use `DataFrame.value_counts`, "
            "or pass `.to_numpy()` to count all cells together"
        )
    headers = (
        [title for title, _ in given] if dnn is ... or dnn is None else np.atleast_1d(dnn).tolist()
    )
    if len(headers) > len(given):
        raise ValueError(f"`dnn` has {len(headers)} names for {len(given)} vectors")
    headers += ["<NA>"] * (len(given) - len(headers))

    excluded = [] if exclude is None else _spellings(exclude)
    use = "ifany" if useNA is None else choice(useNA, "useNA", ("no", "ifany", "always"))
    if None in excluded and useNA is None:
        use = "no"
    elif exclude is _ONLY_NA:
        excluded = [None] if use == "no" else []
    elif None in excluded and use != "no":
        warn(f"`exclude` holds NA, which contradicts `useNA` = {use!r}")
    factors = read_factors({f"vector {at + 1}": x for at, (_, x) in enumerate(given)})
    factors = [_narrowed(factor, excluded, use) for factor in factors]
    counts = count_cells(factors)
    axes = [
        factor.levels.rename(name or None) for factor, name in zip(factors, headers, strict=True)
    ]
    if dnn is None:
        axes = [axis.rename(None) for axis in axes]
    made = Table(counts, *axes) if len(axes) == 1 else CrossTable(counts, *axes)
    made._has_titles = dnn is not None
    return made


class _Counts(Shown):
    r_class: ClassVar = ("table",)
    _dimensions: ClassVar[int]
    axes: Any
    shape: Any
    _metadata = ["_name", "_has_titles"]  # noqa: RUF012  # What pandas pickles.
    _has_titles = True

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        if stored.is_list or "dim" not in stored.attribute_names:
            return None
        counts = stored.values()
        if counts.ndim != cls._dimensions or counts.dtype.kind not in "iuf":
            return None
        return cls(counts, *stored.axes())  # type: ignore[call-arg]

    def to_layout(self) -> Layout:
        found = self.r_attributes()
        levels = [Layout(axis) for axis in found["dimnames"]]
        dimnames = Layout(levels, {"names": self.r_titles() or None})
        return Layout(np.asarray(self), found | {"dimnames": dimnames})

    def r_attributes(self) -> dict[str, Any]:
        levels = [_format.as_text(axis).tolist() or None for axis in self.axes]
        return {"dim": np.array(self.shape), "dimnames": levels}

    def r_titles(self) -> list[str]:
        names = [axis.name for axis in self.axes] if self._has_titles else []
        return ["" if name is None else str(name) for name in names]

    def _text(self, digits: int | None = None, zero_print: str = "0") -> str:
        if 0 in self.shape:
            return f"< table of extent {' x '.join(map(str, self.shape))} >"
        if not isinstance(zero_print, str):
            raise TypeError(f"`zero_print` must be text, not {zero_print!r}")
        cells, titles = np.asarray(self), self.r_titles()
        missing = pd.isna(cells)
        if zero_print != "0" or missing.any():
            ((width, write),) = laid_out(_format.read_atomic(cells.ravel()), digits)
            texts = np.strings.rjust(write(cells.ravel()), width).reshape(cells.shape)
            texts = np.where(missing, " " * width, texts)
            if cells.ndim == 2:
                texts[:, missing.all(axis=0)] = ""
            cells = texts if zero_print == "0" else np.where(cells == 0, zero_print, texts)
        if len(self.axes) == 1:
            return "\n".join([*titles, _format.vector_text(cells, self.axes[0], digits, False)])
        rows, columns = self.axes
        return _format.matrix_text(cells, rows, columns, digits, False, True, titles=titles)


class Table(_Counts, pd.Series):
    """The counts of one vector: a Series that prints as R's table.

    `table` makes it. Its index holds the levels. Whatever is computed from it is a plain Series.

    Examples
    --------
    >>> import rport as r
    >>> counts = r.table(cyl=r.datasets.load("mtcars")["cyl"])
    >>> counts
    cyl
     4  6  8
    11  7 14
    >>> int(counts.loc[6])
    7
    """

    _dimensions = 1


class CrossTable(_Counts, pd.DataFrame):
    """The counts of two vectors: a DataFrame that prints as R's table.

    `table` makes it. Its index holds the first vector's levels, and its columns the second's.
    Whatever is computed from it is plain pandas.

    Examples
    --------
    >>> import rport as r
    >>> cars = r.datasets.load("mtcars")
    >>> int(r.table(cars["cyl"], cars["am"]).loc[8, 0])
    12
    """

    _dimensions = 2


def read_factors(vectors: dict[str, Any]) -> list[Factor]:
    """R's ``factor`` of each vector, after checking that they can be paired."""
    read = {name: _read(x, name) for name, x in vectors.items()}
    (first_name, first), *others = read.items()
    for name, other in others:
        if other.size != first.size:
            raise ValueError(
                f"`{first_name}` has {first.size:,} values, but `{name}` has {other.size:,}"
            )
        require_same_order(row_order(first), row_order(other), first_name, name)
    return [_factor(x, name) for name, x in read.items()]


def count_cells(factors: list[Factor]) -> Ints:
    """The count of each combination of levels. Values with an NA code are left out."""
    shape = [len(factor.levels) for factor in factors]
    cells = int(np.prod(shape))
    extent = " x ".join(f"{size:,}" for size in shape)
    require_memory(16 * cells, f"A {extent} table", "use `DataFrame.value_counts`")
    at = factors[0].codes + 1
    for factor in factors[1:]:
        at = at * (len(factor.levels) + 1) + factor.codes + 1
    padded = np.add(shape, 1)
    counts = np.bincount(at, minlength=padded.prod()).reshape(padded)
    return counts[(slice(1, None),) * len(shape)].copy()


def _read(x: Any, name: str) -> Any:
    return as_pandas([x] if isinstance(x, str) else x, name)


def _has_variables(x: Any) -> bool:
    """Whether `x` is a frame of named columns, and not just a grid of cells."""
    return isinstance(x, pd.DataFrame) and (x.shape[1] == 0 or names_of(x.columns) is not None)


def _factor(x: Any, name: str) -> Factor:
    if _has_variables(x) and x.shape[1] != 1:
        raise TypeError(
            f"`{name}` is a data frame: give one of its columns, or `.to_numpy()` for all cells"
        )
    factor = read_factor(x, name)
    if factor.was_factor and NA_LEVEL in factor.levels:
        depart(NO_NA_LEVEL, WHOLE_RESULT)
    return factor


def _spellings(exclude: Any) -> list[str | None]:
    """The values as text. A whole number has two forms: 100000 and 1e+05."""
    kind, values = _format.read_atomic(exclude)
    texts = _format.as_text(exclude).ravel().tolist()
    if kind in ("integer", "numeric"):
        for number in values.ravel().tolist():
            if abs(number) < 1e15 and number == int(number):
                texts += [str(int(number)), _format.as_string(float(number))]
    return texts


def _narrowed(factor: Factor, excluded: list[str | None], use: str) -> Factor:
    """Drop the levels that are excluded, and add one for NA if `use` asks for it."""
    codes, levels, was_factor, merged = factor
    counts_na = None not in excluded
    # Where `exclude` and `useNA` disagree, R goes by the first for counts. For the level it goes
    # by whichever drops it from a factor, and by whichever keeps it in any other vector.
    allowed = (counts_na and use != "no") if was_factor else (counts_na or use != "no")
    with_na = allowed and (use == "always" or (codes < 0).any())
    if not with_na and excluded in ([], [None]):
        return factor
    kept = np.array([level not in excluded for level in _format.as_text(levels)], dtype=bool)
    if merged and counts_na and not kept.all():
        depart("R counts as NA a number that is written like one in `exclude`", WHOLE_RESULT)
    levels = levels[kept]
    na_code = len(levels) if with_na and counts_na else -1
    recoded = np.append(np.where(kept, kept.cumsum() - 1, -1), na_code)
    if with_na:
        levels = pd.Index([*levels, np.nan], levels.dtype if levels.dtype.kind in "Mm" else object)
    return Factor(recoded[codes], levels)


def _titles(call: RCall, count: int, level: int) -> list[str]:
    """The positional arguments as written: at level 1 only the plain names, and at level 0 none."""
    written = dict(call.arguments)
    titles = [written.get(f"..{at + 1}", "") for at in range(count)]
    return [
        title if level == 2 or (level == 1 and title.isidentifier()) else "" for title in titles
    ]
