"""The nested lists of FactoMineR's results."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from rport._core.layout import Stored
from rport._core.result import Result, result
from rport._format import matrix_text
from rport._format.shown import ListResult
from rport.generics import as_ordination
from rport.stats._rows import edited, r_numbers
from rport.stats.tree import HClust


@result
class Components(ListResult):
    """A named list within a result of FactoMineR, such as the `var` of a `PCA`.

    R's ``fit$call$row.w`` is ``fit.call.row_w`` or ``fit["call"]["row.w"]``. `keys` lists them.

    Examples
    --------
    >>> import rport as r
    >>> r.PCA(r.datasets.load("USArrests"), graph=False).var.keys()
    ['coord', 'cor', 'cos2', 'contrib']
    """

    if TYPE_CHECKING:  # Its parts are known only when it is made.

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...

    @classmethod
    def of(cls, parts: Mapping[str, Any]) -> Self:
        """The parts that are not None, in their order."""
        return cls(_added=tuple((name, part) for name, part in parts.items() if part is not None))


def rebuilt(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of nested lists, with `change` applied to everything in them that is no list."""
    if isinstance(value, dict):
        return {name: rebuilt(part, change) for name, part in value.items()}
    if not isinstance(value, Result) or isinstance(value, HClust):
        return change(value)
    twin = edited(value)
    for name in value:
        is_whole_fit = as_ordination.has_method(value[name])  # It sees to its own rows.
        twin[name] = value[name] if is_whole_fit else rebuilt(value[name], change)
    return twin


def as_components(value: Any) -> Any:
    """A plain list from R, and the plain lists within it, as `Components`."""
    if not isinstance(value, dict):
        return value
    return Components.of({name: as_components(part) for name, part in value.items()})


def read_parts(found: Any, stored: Stored) -> Any:
    """Fill an empty result with the elements of R's list, whose names its class does not fix."""
    if not stored.is_list:
        return None
    names = stored.axes()[0]
    if names is None and stored.items():
        return None
    for name, part in zip(() if names is None else names, stored.items(), strict=True):
        found[name] = as_components(part.converted())
    return found


def with_r_numbers(value: Any) -> Any:
    """For `rebuilt`: R's "1", "2", ... in place of the labels of the default index."""
    if isinstance(value, HClust):
        return edited(value, labels=r_numbers(value.row_order()))
    if not isinstance(value, (pd.Series, pd.DataFrame)):
        return value
    return value.set_axis(r_numbers(value.index)) if len(value) else value


def contents_text(heading: str, contents: list[tuple[str, str]]) -> str:
    """The list of components that FactoMineR prints in place of a result."""
    rows = pd.RangeIndex(1, len(contents) + 1)
    table = matrix_text(np.array(contents, dtype=object), rows, pd.Index(["name", "description"]))
    return f"{heading}\n{table}"
