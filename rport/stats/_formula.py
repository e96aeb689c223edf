"""R's one-sided formulas over column names, and the rows and columns that they select."""

import re
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.call import RCall
from rport._core.errors import R_FAILS, RefusedError, depart
from rport._core.inputs import as_pandas, frame, read_vector, series
from rport._core.labels import names_of, position, require_same_order, row_order
from rport._core.result import Result
from rport.stats._rows import edited, r_numbers
from rport.stats.numbered import numbered

FORMULA_PARAMETERS = ("formula", "data", "subset", "na.action")

_TERM = re.compile(r"\s*([+-])\s*(?:`([^`]+)`|([\w.]+))\s*")


class ModelFrame(NamedTuple):
    table: pd.DataFrame  # The formula's columns, in the chosen rows, incomplete ones too.
    complete: np.ndarray  # The rows to use.
    action: str  # What became of the others: "omit" or "exclude".
    numbered: bool  # Whether the data have the default index.


class FormulaFit(Result):
    """What the fits share whose rows a formula may have chosen."""

    _scores_name: ClassVar[str]
    # Whether a formula met the default index. R then names the rows by their numbers, which come
    # back from R as text, since they cannot be told from names.
    _numbered: bool

    def account_for_rows(self, model: ModelFrame) -> None:
        """Note the incomplete rows, and give them NA scores if they were only excluded."""
        self._numbered = model.numbered
        index, complete = model.table.index, model.complete
        if complete.all():
            return
        self["na_action"] = series(np.flatnonzero(~complete) + 1, index[~complete])
        scores = self[self._scores_name]
        if model.action == "exclude" and scores is not None:
            padded = np.full((len(index), scores.shape[1]), np.nan)
            padded[complete] = scores
            self[self._scores_name] = frame(padded, index, scores.columns)

    def own_scores(self) -> pd.DataFrame:
        """A copy of the scores, which prints with R's names for its rows."""
        scores = self[self._scores_name].copy()
        return numbered(scores, r_numbers(scores.index)) if self._numbered else scores

    def as_in_r(self) -> Self:
        if not self._numbered:
            return self
        names = (name for name in (self._scores_name, "na_action") if self[name] is not None)
        named = {name: self[name].set_axis(r_numbers(self[name].index)) for name in names}
        return edited(self, **named, _numbered=False)


def model_frame(
    formula: str, data: Any, subset: Any, na_action: str | None, takes_logicals: bool = False
) -> ModelFrame:
    """R's ``model.frame``. The formula is parsed, never evaluated."""
    if not isinstance(formula, str):
        raise TypeError(f"`formula` must be text such as '~ a + b', not a {type(formula).__name__}")
    table = None if data is None else as_pandas(data, "data")
    if not isinstance(table, pd.DataFrame):
        raise TypeError("a formula needs `data`, a data frame with the columns that it names")
    action = choice(
        "omit" if na_action is None else str(na_action).replace("_", ".").removeprefix("na."),
        "na_action",
        ("omit", "exclude", "fail", "pass"),
    )
    used, mentioned = _columns(formula, [str(name) for name in table.columns])
    if not used:
        raise ValueError(f"the formula {formula!r} leaves no columns")
    is_numbered = names_of(table.index) is None
    if subset is not None:
        table = table.iloc[chosen_rows(subset, table, "data")]
    for name, kind in table.dtypes.iloc[used].items():
        if kind.kind == "b" and not takes_logicals:
            raise TypeError(f"column {name!r} of `data` is logical, but a formula takes numbers")
    # As in R, a column that the formula takes out again still makes a row incomplete.
    missing = table.iloc[:, mentioned].isna().to_numpy() & (action != "pass")
    if action == "fail" and missing.any():
        i, j = np.argwhere(missing)[0]
        raise ValueError(
            f"`data` has a missing value (NA) in row {position(names_of(table.index), i)}, "
            f"column {table.columns[mentioned[j]]!r}"
        )
    return ModelFrame(table.iloc[:, used], ~missing.any(axis=1), action, is_numbered)


def grouped_columns(
    formula: str, data: Any, subset: Any, na_action: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The columns on each side of "cbind(y, z) ~ g + h". A dot is all that the other side lacks."""
    left, _, right = (side.strip() for side in formula.partition("~"))
    if bound := re.fullmatch(r"cbind\((.*)\)", left):
        responses = re.findall(r"(?:`[^`]*`|[^,])+", bound[1])
    else:
        responses = [left]
    if not left or not right or left == right == ".":
        raise ValueError(f"{formula!r} is not a formula such as 'y ~ g' or '. ~ g'")
    is_plain = all(_TERM.fullmatch(f"+{term}") for term in responses)
    if not is_plain or _TERM.sub("", f"+{right}"):
        raise NotImplementedError(
            f"the formula {formula!r} may hold only column names, as in 'cbind(y, z) ~ g + h': "
            "compute any other term as a column of `data` first"
        )
    left = "+".join(responses)
    model = model_frame(f"~ {right} + {left}", data, subset, na_action, takes_logicals=True)
    table = model.table[model.complete]
    names = [str(name) for name in table.columns]
    groups = _columns(f"~ {right}", [str(name) for name in as_pandas(data, "data").columns])[0]
    groups = list(range(len(groups)))  # They come first in the table.
    values = _columns(f"~ {left}", names)[0]
    if left == ".":
        values = [j for j in values if j not in groups]
    elif ("+", "", ".") in _terms(f"~ {right}"):
        groups = [j for j in groups if j not in values]
    return table.iloc[:, values], table.iloc[:, groups]


def formula_call(call: RCall, formula: str) -> RCall:
    """The call, with the formula as R's code in place of Python's text or variable."""
    others = [f"{name} = {text}" for name, text in call.arguments if name not in ("formula", "x")]
    return RCall(f"{call.function}({', '.join([f'formula = {_formula_text(formula)}', *others])})")


def _formula_text(formula: str) -> str:
    """The formula as R writes it."""
    terms = (
        f"{sign} {f'`{quoted}`' if quoted else plain}" for sign, quoted, plain in _terms(formula)
    )
    text = " ".join(terms)
    return "~" + text[0].strip("+") + text[2:]


def _terms(formula: str) -> list[tuple[str, str, str]]:
    response, tilde, text = formula.partition("~")
    if not tilde or response.strip():
        raise ValueError(f"{formula!r} is not a one-sided formula such as '~ a + b'")
    if not text.lstrip().startswith(("+", "-")):
        text = "+" + text
    if _TERM.sub("", text):
        raise ValueError(
            f"the formula {formula!r} may hold only column names, '.', '+' and '-': "
            "compute any other term as a column of `data` first"
        )
    return _TERM.findall(text)


def _columns(formula: str, names: list[str]) -> tuple[list[int], list[int]]:
    """The positions of the columns that a formula keeps, and of all that it mentions."""
    places: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        places.setdefault(name, []).append(j)
    used: dict[int, None] = {}
    mentioned: set[int] = set()
    for sign, quoted, plain in _terms(formula):
        if plain in ("0", "1"):  # The intercept, which is no column.
            continue
        if quoted and not re.fullmatch(r"[^\W\d_][\w.]*", quoted):
            depart("R fails on a column whose name needs backquotes", R_FAILS)
        for name in places if plain == "." else [quoted or plain]:
            if len(found := places.get(name, [])) != 1:
                raise ValueError(f"`data` has {len(found) or 'no'} columns named {name!r}")
            mentioned.add(found[0])
            if sign == "+":
                used[found[0]] = None
            else:
                used.pop(found[0], None)
    return list(used), sorted(mentioned)


def chosen_rows(subset: Any, table: pd.DataFrame, name: str) -> np.ndarray:
    """The positions that a mask, or R's row numbers, select."""
    n = len(table)
    values = read_vector(subset, "subset").values
    if pd.api.types.infer_dtype(as_pandas(subset, "subset")) == "boolean":
        require_same_order(row_order(subset), table.index, "subset", name)
        if len(values) != n or np.isnan(values).any():
            raise RefusedError(f"a logical `subset` needs True or False for each of the {n} rows")
        return np.flatnonzero(values)
    in_range = (np.abs(values) >= 1) & (np.abs(values) <= n)
    has_both_signs = (values > 0).any() and (values < 0).any()
    if has_both_signs or not in_range.all():
        raise ValueError(f"`subset` must hold row numbers from 1 to {n}, or only their negatives")
    numbers = values.astype(int)
    return np.delete(np.arange(n), -numbers - 1) if (numbers < 0).any() else numbers - 1
