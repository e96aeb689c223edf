"""Counting the values of one vector, or the pairs of values of two."""

import re
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rport import _format
from rport._core.arguments import as_int, choice
from rport._core.call import call_text
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart, warn
from rport._core.inputs import as_pandas, require_same_order, row_order
from rport._core.memory import require_memory
from rport._core.registry import TABLES, RArgument, r_function
from rport._core.types import Ints
from rport._format.shown import Shown
from rport.base.factor import Factor, read_factor

_ONLY_NA = (np.nan,)
_PARAMETERS = ("..1", "..2", "exclude", "useNA", "dnn", "deparse.level")


def _titled_by_r(arguments: list[RArgument]) -> list[RArgument]:
    """The margins are titled with the code of the call, which in a replay is R's."""
    options = {"exclude", "useNA", "dnn", "deparse_level"}
    given = {argument.name: argument.value for argument in arguments}
    vectors = [argument for argument in arguments if argument.name not in options]
    if "dnn" in given or any(isinstance(vector.value, (dict, list)) for vector in vectors):
        return arguments
    if any(isinstance(x, pd.DataFrame) and not _format.is_matrix(x) for _, x, _ in vectors):
        return arguments
    level = given.get("deparse_level", 1)

    def title(vector: RArgument) -> str:
        is_name = re.fullmatch(r"`[^`]+`|(?:[^\W\d_]|\.(?!\d))[\w.]*", vector.code)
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
    *vectors: Any,
    exclude: Any = _ONLY_NA,
    useNA: str | None = None,
    dnn: Any = ...,
    deparse_level: int = 1,
    **named: Any,
) -> "Table | CrossTable":
    """Count each value of one vector, or each pair of values of two.

    R: ``table(y, km$cluster, useNA = "ifany")``. rport: ``r.table(y, km.cluster, useNA="ifany")``.

    Levels are in R's order in an English locale; a categorical keeps its own, unused ones too.
    `useNA` is "no", "ifany" or "always"; it is "no" unless `exclude` lets NA through. The headers
    are `dnn`, or else the keywords, or else the names of the arguments that are plain variables;
    `dnn=None` leaves out the header lines.
    """
    written = call_text("table", _PARAMETERS, "")
    titles = _titles(written, len(vectors), as_int(deparse_level, "deparse_level", 0, 2))
    given = [*zip(titles, vectors, strict=True), *named.items()]
    if len(given) == 1 and isinstance(only := _read(given[0][1], "x"), pd.DataFrame):
        given = given if _format.is_matrix(only) else list(only.items())
    if not given:
        raise ValueError("there is nothing to count: give one vector or two")
    if len(given) > 2:
        raise NotImplementedError(
            f"`table` counts one or two vectors, not {len(given)}: use `DataFrame.value_counts`"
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
        excluded = [None] * (use == "no")
    elif None in excluded and use != "no":
        warn(f"`exclude` holds NA, which contradicts `useNA` = {use!r}")
    factors = read_factors({f"vector {at + 1}": x for at, (_, x) in enumerate(given)})
    factors = [_narrowed(each, excluded, use) for each in factors]
    counts = count_cells(factors)
    axes = [each.levels.rename(name or None) for each, name in zip(factors, headers, strict=True)]
    if dnn is None:
        axes = [each.rename(None) for each in axes]
    made = Table(counts, *axes) if len(axes) == 1 else CrossTable(counts, *axes)
    made._has_titles = dnn is not None
    return made


class _Counts(Shown):
    r_class: ClassVar = ("table",)
    axes: Any
    shape: Any
    _metadata = ["_name", "_has_titles"]  # noqa: RUF012  # What pandas pickles.
    _has_titles = True

    def r_attributes(self) -> dict[str, Any]:
        levels = [_format.as_text(axis).tolist() or None for axis in self.axes]
        return {"dim": np.array(self.shape), "dimnames": levels}

    def r_titles(self) -> list[str]:
        """R's ``names(dimnames(x))``."""
        names = [axis.name for axis in self.axes] if self._has_titles else []
        return ["" if name is None else str(name) for name in names]

    def _text(self, digits: int | None = None, zero_print: str = "0") -> str:
        if 0 in self.shape:
            return f"< table of extent {' x '.join(map(str, self.shape))} >"
        if not isinstance(zero_print, str):
            raise TypeError(f"`zero_print` must be text, not {zero_print!r}")
        cells, titles = np.asarray(self), self.r_titles()
        if zero_print != "0":
            counts = np.strings.rjust(_format.as_text(cells).astype(str), len(str(cells.max())))
            cells = np.where(cells == 0, zero_print, counts)
        if len(self.axes) == 1:
            return "\n".join([*titles, _format.vector_text(cells, self.axes[0], digits, False)])
        rows, columns = self.axes
        return _format.matrix_text(cells, rows, columns, digits, False, True, titles=titles)


class Table(_Counts, pd.Series):
    """The counts of one vector: a Series that prints as R's table."""


class CrossTable(_Counts, pd.DataFrame):
    """The counts of two vectors: a DataFrame that prints as R's table."""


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
    shape = [len(each.levels) for each in factors]
    cells = int(np.prod(shape))
    extent = " x ".join(f"{each:,}" for each in shape)
    require_memory(16 * cells, f"A {extent} table", "use `DataFrame.value_counts`")
    at = factors[0].codes + 1
    for each in factors[1:]:
        at = at * (len(each.levels) + 1) + each.codes + 1
    padded = np.add(shape, 1)
    counts = np.bincount(at, minlength=padded.prod()).reshape(padded)
    return counts[(slice(1, None),) * len(shape)].copy()


def _read(x: Any, name: str) -> Any:
    return as_pandas([x] if isinstance(x, str) else x, name)


def _factor(x: Any, name: str) -> Factor:
    if isinstance(x, pd.DataFrame) and not _format.is_matrix(x) and x.shape[1] != 1:
        raise TypeError(f"`{name}` is a data frame: give one of its columns")
    return read_factor(x, name)


def _spellings(exclude: Any) -> list[str | None]:
    """The values as text. A whole number has two forms: 100000 and 1e+05."""
    kind, values = _format.read_atomic(exclude)
    texts = _format.as_text(exclude).ravel().tolist()
    if kind in ("integer", "numeric"):
        for each in values.ravel().tolist():
            if abs(each) < 1e15 and each == int(each):
                texts += [str(int(each)), *_format.as_text(float(each))]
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
    kept = np.array([each not in excluded for each in _format.as_text(levels)], dtype=bool)
    if merged and counts_na and not kept.all():
        depart(
            "R counts as NA a number that is written like one in `exclude`", WHOLE_RESULT, R_FAILS
        )
    levels = levels[kept]
    na_code = len(levels) if with_na and counts_na else -1
    recoded = np.append(np.where(kept, kept.cumsum() - 1, -1), na_code)
    if with_na:
        levels = pd.Index([*levels, np.nan], levels.dtype if levels.dtype.kind in "Mm" else object)
    return Factor(recoded[codes], levels)


def _titles(call: str, count: int, level: int) -> list[str]:
    """The positional arguments as written: at level 1 only the plain names, and at level 0 none."""
    following = "|".join(map(re.escape, _PARAMETERS))
    written = dict(re.findall(rf"\.\.(\d) = (.*?)(?=, (?:{following}) = |\)$)", call))
    titles = [written.get(str(at + 1), "") for at in range(count)]
    return [each if level == 2 or (level == 1 and each.isidentifier()) else "" for each in titles]
