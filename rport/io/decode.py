"""R's values as the Python objects that rport takes and returns."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import rport
from rport._core.attributes import SCALING, set_scaling
from rport._core.inputs import frame, series
from rport._core.result import Result
from rport._format import NAN
from rport.io.values import NA_INTEGER, NA_PAYLOAD, NULL, NUMERIC, Foreign, RValue

# rport's result classes, by R's class or the first words of it. Their fields say the rest.
_RESULTS = {
    ("hclust",): "HClust",
    ("hclust", "hcut"): "HCut",
    ("kmeans",): "KMeans",
    ("kmeans", "eclust"): "EClustKMeans",
    ("prcomp",): "PRComp",
    ("summary.prcomp",): "PRCompSummary",
    ("summary.silhouette",): "SilhouetteSummary",
    ("pam",): "PAM",
    ("pam", "partition", "eclust"): "EClustPAM",
    ("summary.pam",): "PAMSummary",
    ("clusGap",): "ClusGap",
    ("pheatmap",): "Pheatmap",
}
# Lists that have no class in R, by their names.
_UNCLASSED = {
    ("points", "eig", "x", "ac", "GOF"): "CMDScale",
    ("widths", "clus.avg.widths", "avg.width"): "SilInfo",
}
_TRANSPARENT = {"AsIs", "matrix", "array", "list", "loadings", "omit", "exclude"}


class UnsupportedError(TypeError):
    """The value has no counterpart in rport."""


def decode(value: RValue) -> Any:
    """A number, text, array, Series, DataFrame, dict, list or result, as `value` suggests."""
    if not value:
        return None
    if value.kind in ("call", "formula"):
        return value.data[0]
    if value.kind in ("function", "other"):
        raise UnsupportedError(f"an R {'function' if value.kind == 'function' else value.data[0]}")
    classes = value.classes
    for name in classes:
        if name in _SPECIAL:
            return _SPECIAL[name](value)
    if value.kind == "list":
        return _list(value)
    if set(classes) - _TRANSPARENT:
        raise UnsupportedError(f"an R object of class {classes[0]!r}")
    if "dim" in value.attributes and len(value.shape) > 1:
        has_more = any(name in value.attributes for name in ("dimnames", *SCALING))
        # An array of None alone would not tell its type.
        has_more |= len(value.shape) == 2 and _is_all_na(value)
        return _matrix_frame(value) if has_more else _array(value)
    if _vector_names(value) is None and len(value) == 1 and not _has_na(value):
        return _array(value).tolist()[0]
    return _vector(value)


def _list(value: RValue) -> Any:
    classes = value.classes
    for length in range(len(classes), 0, -1):
        if classes[:length] in _RESULTS:
            return _result(getattr(rport, _RESULTS[classes[:length]]), value)
    if set(classes) - _TRANSPARENT:
        raise UnsupportedError(f"an R object of class {classes[0]!r}")
    names = tuple(value.names or ())
    if names in _UNCLASSED:
        return _result(getattr(rport, _UNCLASSED[names]), value)  # type: ignore[index]
    items = [decode(each) for each in value.data]
    if names and len(set(names)) < len(names):
        raise UnsupportedError("a list in which names repeat")
    return dict(zip(names, items, strict=True)) if names else items


# ---- Vectors and tables ----


def _has_na(value: RValue) -> bool:
    if value.kind == "character":
        return None in value.data
    return value.kind != "double" and bool((value.data == NA_INTEGER).any())


def _is_all_na(value: RValue) -> bool:
    is_whole = value.kind in ("logical", "integer")
    return is_whole and len(value) > 0 and bool((value.data == NA_INTEGER).all())


def _flat(value: RValue) -> np.ndarray:
    if value.kind == "character":
        return np.array(value.data, dtype=object)
    if value.kind not in NUMERIC:
        raise UnsupportedError(f"an R {value.kind} where a vector is expected")
    if value.kind == "double":
        values = value.data.copy()
        if (missing := np.isnan(values)).any():
            is_na = values[missing].view(np.int64) & 0xFFFFFFFF == NA_PAYLOAD
            values[missing] = np.where(is_na, np.nan, NAN)
        return values
    values = value.data.astype(bool if value.kind == "logical" else np.int64)
    if _has_na(value):
        values = values.astype(object)
        values[value.data == NA_INTEGER] = None
    return values


def _array(value: RValue) -> np.ndarray:
    return _flat(value).reshape(value.shape, order="F")


def _column(value: RValue) -> Any:
    """Integers and logicals with an NA among them take pandas' nullable types."""
    if "factor" in value.classes:
        levels = pd.Index(value.attribute("levels").data, dtype=object)
        if levels.hasnans or not levels.is_unique:
            raise UnsupportedError("a factor whose levels repeat or include NA")
        codes = np.where(value.data == NA_INTEGER, 0, value.data) - 1
        return pd.Categorical.from_codes(codes, list(levels), ordered="ordered" in value.classes)
    if "Date" in value.classes:
        return pd.to_datetime(value.floats(), unit="D")
    if "POSIXct" in value.classes:
        return pd.to_datetime(value.floats(), unit="s", utc=True)
    if set(value.classes) - _TRANSPARENT or value.kind == "list" or len(value) != value.shape[0]:
        raise UnsupportedError(f"a column of class {(*value.classes, value.kind)[0]!r}")
    if value.kind != "character" and _has_na(value):
        return pd.array(_flat(value), dtype="boolean" if value.kind == "logical" else "Int64")
    return _flat(value)


def _index(names: RValue | None, title: str | None = None) -> pd.Index | None:
    if not names:
        return None
    return pd.Index(_flat(names), name=title or None, dtype=object if _has_na(names) else None)


def _vector_names(value: RValue) -> pd.Index | None:
    return _index(value.attribute("names") or next(iter(value.attribute("dimnames").data), None))


def _series(value: RValue) -> pd.Series:
    return series(_column(value), _vector_names(value))


def _vector(value: RValue) -> Any:
    is_plain = _vector_names(value) is None and (value.kind == "character" or not _has_na(value))
    return _flat(value) if is_plain else _series(value)


def _axes(value: RValue) -> list[pd.Index | None]:
    dimnames = value.attribute("dimnames")
    if not dimnames:
        return [None] * len(value.shape)
    return list(map(_index, dimnames.data, dimnames.names or [None] * len(dimnames)))


def _matrix_frame(value: RValue) -> pd.DataFrame:
    if len(value.shape) != 2:
        raise UnsupportedError(f"an array with {len(value.shape)} dimensions and names")
    table = frame(_array(value), *_axes(value))
    if value.kind != "character" and _has_na(value):
        table = table.astype("boolean" if value.kind == "logical" else "Int64")
    scaling = {name: value.attribute(name) for name in SCALING}
    fitting = {name: each for name, each in scaling.items() if each and len(each) == table.shape[1]}
    set_scaling(table, {name: _series(each).astype(float) for name, each in fitting.items()})
    return table


def _data_frame(value: RValue) -> pd.DataFrame:
    rows = value.attribute("row.names")
    index: pd.Index | None
    if rows.kind == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER:
        count = int(rows.data[1])  # Negative for automatic row numbers, which are no names.
        index = pd.RangeIndex(-count) if count <= 0 else pd.RangeIndex(1, count + 1)
    else:
        index = _index(rows)
    table = pd.DataFrame(dict(enumerate(map(_column, value.data))), index=index)
    table.columns = pd.Index(value.names or range(len(value)))
    return table


def _numbered(names: pd.Index) -> pd.Index:
    """R names clusters "1", "2", ...; rport numbers them."""
    numbers = pd.RangeIndex(1, len(names) + 1)
    return numbers if len(names) and list(names) == list(map(str, numbers)) else names


# ---- Results ----


def _result(cls: type[Result], value: RValue) -> Result:
    found = _filled(cls, value.components() | _attributes_of(cls, value))
    if found.r_class != value.classes:  # One class of rport's may serve several of R's.
        vars(found)["r_class"] = value.classes
    return found.from_r()


def _attributes_of(cls: type[Result], value: RValue) -> dict[str, RValue]:
    return {name: each for name, each in value.attributes.items() if name in cls.r_names()}


def _filled(cls: type[Result], parts: dict[str, RValue]) -> Result:
    """Build a result from R's components, each converted as its field's annotation says."""
    given: dict[str, Any] = {}
    for name, field in cls.r_names().items():
        if name in parts:
            given[field.name] = _component(parts[name], str(field.type))
        elif field.default is dataclasses.MISSING:
            given[field.name] = None
    return cls(**given)


def _component(value: RValue, annotation: str) -> Any:
    def expects(pattern: str) -> bool:
        return re.search(rf"\b({pattern})\b", annotation) is not None

    is_array = expects("ndarray|NDArray|Ints|Floats")
    is_plot = "ggplot" in value.classes or (not value and expects("ggplot"))  # Saved here as NULL.
    if value.kind in ("other", "function") or is_plot:
        return Foreign("plot" if expects("ggplot") else "function")
    if value.kind == "logical" and len(value) == 1 and _has_na(value) and expects("None|Optional"):
        return None  # As for a tree that pheatmap did not grow.
    if value.kind not in (*NUMERIC, "character") or set(value.classes) - _TRANSPARENT:
        found = decode(value)
    elif len(value.shape) == 2:
        found = _matrix_frame(value) if expects("DataFrame") or not is_array else _array(value)
    elif value.kind == "logical" and len(value) == 1 and expects("bool"):
        return decode(value)
    elif expects("Index") and not (value.kind in NUMERIC and is_array):
        return _index(value)
    elif expects("Series") and (value.names or not is_array):
        return _series(value)
    elif is_array:
        return _flat(value)
    else:
        found = decode(value)
    if isinstance(found, pd.DataFrame):
        found.index = _numbered(found.index)
    return found


def _dist(value: RValue) -> Result:
    parts = {name.lower(): each for name, each in value.attributes.items()}
    if "size" not in parts:
        raise UnsupportedError("a dist object with no Size")
    parts["values"] = RValue("double", value.floats())
    if "dissimilarity" in value.classes:
        from rport.cluster.pam import Dissimilarity

        return _filled(Dissimilarity, {"diag": NULL, "upper": NULL} | parts)
    return _filled(rport.Dist, parts)


def _silhouette(value: RValue) -> Result:
    if value.shape[1:] != (3,):
        raise UnsupportedError("a silhouette without its three columns")
    sil: Any = _filled(rport.Silhouette, _attributes_of(rport.Silhouette, value))
    table, sil.row_names = _array(value), _axes(value)[0]
    sil.cluster, sil.neighbor = (
        series(each.astype(np.int64), sil.row_names) for each in table.T[:2]
    )
    sil.sil_width = series(table[:, 2].copy(), sil.row_names)
    return sil


def _summary(value: RValue) -> pd.Series:
    return rport.Summary(_flat(value), _vector_names(value))


def _table(value: RValue) -> Any:
    if len(value.shape) > 2 or "dim" not in value.attributes:
        raise UnsupportedError("a table that has neither one way nor two")
    axes = [pd.Index([]) if axis is None else axis for axis in _axes(value)]
    for axis, title in zip(axes, value.attribute("dimnames").names or (), strict=False):
        axis.name = title or None
    if len(axes) == 1:
        return rport.Table(_flat(value), *axes)
    if value.kind == "character":
        return rport.FrameSummary(_array(value), *axes, dtype=object)
    return rport.CrossTable(_array(value), *axes)


_SPECIAL: dict[str, Callable[[RValue], Any]] = {
    "summaryDefault": _summary,
    "table": _table,
    "data.frame": _data_frame,
    "factor": _series,
    "Date": _series,
    "POSIXct": _series,
    "dist": _dist,
    "silhouette": _silhouette,
}
