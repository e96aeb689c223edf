"""One of rport's plain tables as the tibble that R has in its place."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from rport._attributes import SCALING
from rport._core.allow import Allowance, Tibble
from rport._core.labels import names_of
from rport.graphics.labels import label_text
from rport.io.encode import encode
from rport.io.values import RValue, strings, with_attributes

_CLASSES = ("tbl_df", "tbl", "data.frame")
_LEFTOVERS = ("names", *SCALING)


def comparable(
    value: Any, theirs: RValue, allowances: Iterable[Allowance]
) -> tuple[RValue, RValue]:
    """Our value and R's, as two tibbles if one of the allowances says so."""
    tibble = next((allowed for allowed in allowances if isinstance(allowed, Tibble)), None)
    if tibble is None:
        return encode(value), theirs
    table = value.reset_index(drop=True)
    for name in table.columns.intersection([*tibble.labels, *tibble.texts]):
        if names_of(pd.Index(table[name].unique())) is None:
            table[name] += 1
        if name in tibble.texts:
            table[name] = table[name].map(label_text)
    ours = with_attributes(encode(table, matrix=False), {"class": strings(_CLASSES)})
    if theirs.kind != "list":
        return ours, theirs
    return ours, replace(theirs, data=[_without_leftovers(column) for column in theirs.data])


def _without_leftovers(column: RValue) -> RValue:
    """A tibble's column keeps the names and the scaling of whatever it was made from."""
    kept = {name: part for name, part in column.attributes.items() if name not in _LEFTOVERS}
    return replace(column, attributes=kept)
