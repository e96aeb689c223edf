"""R's ``attr`` and ``names``."""

import json
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool
from rport._core.classed import Classed, as_in_r, class_of
from rport._core.inputs import MARK, series
from rport._core.labels import names_of
from rport._core.result import Result
from rport._core.types import Floats
from rport._kernels.checksum import checksum

SCALING = ("scaled:center", "scaled:scale")
ORIGIN = "rport.origin"
"""The key in pandas' `attrs` of an `Origin`."""

_ADDED = "rport.attributes"  # The key in pandas' `attrs` of what `set_attributes` stores.
_BEFORE_CHECKSUM = "\t"  # JSON escapes a tab, so the column names hold none.


@runtime_checkable
class Origin(Protocol):
    """What R stored with a vector or table that `rport.io` read."""

    def attributes_of(self, x: Any) -> dict[str, Any]:
        """R's attributes, if `x` still has the values that were read."""


def attr(x: object, which: str, exact: bool = False) -> Any:
    """Return an attribute by R's name.

    R: ``attr(x, "scaled:center")``. rport: ``r.attr(x, "scaled:center")``.

    Parameters
    ----------
    x : object
        A result, a table or a vector.
    which : str
        The attribute's name in R, such as "scaled:center", "Size", "dim" or "class".
    exact : bool, default False
        Whether `which` must be the whole name. Otherwise a prefix that fits one attribute serves.

    Returns
    -------
    object
        The attribute's value, or None if `x` has no such attribute.

    Notes
    -----
    The attributes of `scale` belong to the values that it made. A copy or a pickle has them. A
    subset, a reordering, an edited table and the result of arithmetic do not.

    Examples
    --------
    >>> import rport as r
    >>> x = r.scale(r.datasets.load("USArrests"))
    >>> r.print(r.attr(x, "scaled:center"))
      Murder  Assault UrbanPop     Rape
       7.788  170.760   65.540   21.232
    >>> r.attr(x.head(), "scaled:center") is None
    True
    """
    if not isinstance(which, str):
        raise TypeError(f"`which` must be the name of an attribute, not {which!r}")
    found = attributes(x)
    if as_bool(exact, "exact") or which in found:
        return found.get(which)
    matches = [value for name, value in found.items() if name.startswith(which)]
    return matches[0] if len(matches) == 1 else None


def names(x: object) -> list[str] | None:
    """Return the names of a result's components, a frame's columns or a vector's elements.

    R: ``names(km)``. rport: ``r.names(km)``.

    Parameters
    ----------
    x : object
        A result, a DataFrame, a Series or a dict.

    Returns
    -------
    list of str or None
        The names, as R spells them, or None if `x` has none. The default index counts as none.

    Examples
    --------
    >>> import rport as r
    >>> r.names(r.prcomp(r.datasets.load("USArrests")))
    ['sdev', 'rotation', 'center', 'scale', 'x']
    """
    if isinstance(x, (pd.DataFrame, pd.Series)):
        return _as_text(x.axes[-1])
    if isinstance(x, (Result, dict)):
        return [str(name) for name in x.keys()] or None  # noqa: SIM118
    return None


def attributes(x: Any) -> dict[str, Any]:
    """All of R's attributes."""
    found: dict[str, Any] = {}
    if isinstance(x, pd.DataFrame):
        found["dim"] = np.array(x.shape)
        if any(dimnames := [_as_text(axis) for axis in as_in_r(x).axes]):
            found["dimnames"] = dimnames
        found |= named_scaling(x) | added_attributes(x)
    elif (labels := names(x)) is not None:
        found["names"] = labels
    if isinstance(x, (pd.DataFrame, pd.Series)) and isinstance(
        origin := x.attrs.get(ORIGIN), Origin
    ):
        found = origin.attributes_of(x) | found
    if isinstance(x, Classed):
        found |= x.r_attributes()
    if r_class := class_of(x):
        found["class"] = list(r_class)
    return found


def set_scaling(x: pd.DataFrame, scaling: dict[str, Any], known_sum: int | None = None) -> None:
    """Give a frame the attributes of `scale`. An array is named by the columns, a Series by itself.

    pandas copies `attrs` onto whatever is computed from a frame, so they are bound to the frame's
    `checksum`, which is `known_sum` if the caller has it. They are kept as one string, which pandas
    can copy, compare and write to Parquet at no cost.
    """
    if not scaling:
        return
    total = _checksum(x) if known_sum is None else known_sum
    lines = [f"{_layout(x)}{_BEFORE_CHECKSUM}{total}"]
    for which, values in scaling.items():
        by_columns = isinstance(values, np.ndarray) or values.index.equals(x.columns)
        own_names = "" if by_columns else json.dumps(_as_text(values.index))
        lines += [which, np.asarray(values, np.float64).tobytes().hex(), own_names]
    x.attrs[MARK] = "\n".join(lines)


def scaling_of(x: Any) -> dict[str, Floats]:
    """The attributes that `scale` left on a frame. Other values have none."""
    return {which: np.array(values) for which, values in named_scaling(x).items()}


def named_scaling(x: Any) -> dict[str, pd.Series]:
    """The same, with their names."""
    if not isinstance(x, pd.DataFrame) or not x.attrs.get(MARK):
        return {}
    binding, *lines = x.attrs[MARK].split("\n")
    layout, _, total = binding.partition(_BEFORE_CHECKSUM)
    # A frame that rport 0.1.0 pickled has no checksum, and is known by its layout alone.
    if layout != _layout(x) or (total and total != str(_checksum(x))):
        return {}
    found = {}
    for which, digits, own_names in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        values = np.frombuffer(bytearray.fromhex(digits))
        found[which] = series(values, json.loads(own_names) if own_names else x.columns)
    return found


def set_attributes(x: pd.DataFrame, added: dict[str, Any], total: int) -> None:
    """Give a frame attributes that hold, like those of `scale`, while its `checksum` is `total`.

    Each is text, a number, a vector of floats, or a dict of those.
    """
    x.attrs[_ADDED] = f"{_layout(x)}{_BEFORE_CHECKSUM}{total}\n{json.dumps(added, default=_packed)}"


def added_attributes(x: pd.DataFrame) -> dict[str, Any]:
    """What `set_attributes` left on a frame. Other values have nothing."""
    binding, _, stored = x.attrs.get(_ADDED, "").partition("\n")
    layout, _, total = binding.partition(_BEFORE_CHECKSUM)
    if not stored or layout != _layout(x) or total != str(_checksum(x)):
        return {}
    return json.loads(stored, object_hook=lambda part: _unpacked(part, x))


def _packed(vector: pd.Series) -> dict[str, Any]:
    return {"bytes": vector.to_numpy(np.float64).tobytes().hex(), "names": _as_text(vector.index)}


def _unpacked(part: dict[str, Any], x: pd.DataFrame) -> Any:
    if "bytes" not in part:
        return part
    own_labels = (axis for axis in x.axes if part["names"] and _as_text(axis) == part["names"])
    return series(np.frombuffer(bytearray.fromhex(part["bytes"])), next(own_labels, part["names"]))


def _checksum(x: pd.DataFrame) -> int | None:
    kinds = set(x.dtypes.values)
    if any(kind.kind not in "fiub" for kind in kinds):
        return None
    if all(isinstance(kind, np.dtype) for kind in kinds):
        return checksum(x.to_numpy(dtype=np.float64))
    return checksum(x.to_numpy(dtype=np.float64, na_value=np.nan))


def _layout(x: pd.DataFrame) -> str:
    names = _as_text(x.columns)
    return f"{len(x.index)} {json.dumps(names) if names else len(x.columns)}"


def _as_text(index: pd.Index) -> list[str] | None:
    return None if names_of(index) is None else [str(label) for label in index.tolist()]
