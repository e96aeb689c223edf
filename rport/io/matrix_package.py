"""The dense and sparse matrices of R's Matrix package, to and from pandas'."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rport._core.inputs import frame
from rport._core.memory import require_memory
from rport.io.decode_vectors import flat, index
from rport.io.encode_vectors import atomic
from rport.io.stream_format import Type
from rport.io.values import NULL, Inside, RValue, integers, strings

# A class's name gives its cells (double, logical, pattern, integer), shape and storage.
_SPARSE = re.compile(r"([dlni])([gst])([CRT])Matrix")
_DIAGONAL = re.compile(r"([dln])(d)(i)Matrix")
_DENSE = re.compile(r"([dln])(ge|sy|po|tr|sp|pp|tp)Matrix")
_SYNONYMS = {"corMatrix": "dpoMatrix", "copMatrix": "dppMatrix"}
_PACKED = ("sp", "pp", "tp")
_BYTES_PER_SPARSE_COLUMN = 1500


def is_matrix_package(value: RValue) -> bool:
    return value.is_a(Type.OBJECT) and _layout(value) is not None


def decode_matrix(value: RValue) -> pd.DataFrame:
    layout = _layout(value)
    assert layout is not None
    shape = tuple(map(int, value.attribute("Dim").data))
    dimnames = value.attribute("Dimnames")
    rows, columns = map(index, dimnames.data, dimnames.names or (None, None))
    is_symmetric = layout[2][0] in "sp"
    if is_symmetric:  # One of the two sets of names is enough for R.
        rows = columns = rows if columns is None else columns
    if layout.re is _DENSE:
        return frame(_dense(value, layout[2], shape), rows, columns)
    require_memory(_BYTES_PER_SPARSE_COLUMN * shape[1], "this sparse matrix", "save a part in R")
    matrix = _sparse(value, layout, shape)
    cells = {j: _sparse_column(matrix, j) for j in range(shape[1])}
    table = pd.DataFrame(cells, index=pd.RangeIndex(shape[0]) if rows is None else rows, copy=False)
    table.columns = pd.RangeIndex(shape[1]) if columns is None else columns
    return table


def are_sparse(dtypes: set[Any]) -> bool:
    """Whether such columns are all sparse numbers, or all sparse logicals, that leave out zeros."""
    if not all(isinstance(dtype, pd.SparseDtype) for dtype in dtypes):
        return False
    kinds = {dtype.subtype.kind for dtype in dtypes if dtype.fill_value is not pd.NA}
    leave_out_zeros = bool(kinds) and all(dtype.fill_value in (0,) for dtype in dtypes)
    return leave_out_zeros and (kinds == {"b"} or kinds <= set("iuf"))


def encode_sparse(matrix: Any, rows: RValue = NULL, columns: RValue = NULL) -> RValue:
    """One of SciPy's sparse matrices as R's dgCMatrix or lgCMatrix."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise TypeError("R's sparse matrices have two dimensions, and hold numbers or logicals")
    matrix = matrix.tocsc(copy=True)
    matrix.sum_duplicates()  # Which also sorts each column, as R requires.
    cells = atomic(matrix.data)
    if cells.kind == "integer":
        cells = RValue("double", cells.floats())
    r_class = strings(["lgCMatrix" if cells.kind == "logical" else "dgCMatrix"])
    r_class.attributes["package"] = strings(["Matrix"])
    slots = {
        "i": integers(matrix.indices),
        "p": integers(matrix.indptr),
        "Dim": integers(matrix.shape),
        "Dimnames": RValue("list", [rows, columns]),
        "x": cells,
        "factors": RValue("list", []),
        "class": r_class,
    }
    return RValue("other", ["S4 object"], slots, is_s4=True, inside=Inside(Type.OBJECT))


def _layout(value: RValue) -> re.Match[str] | None:
    name = "".join(value.classes[:1])
    name = _SYNONYMS.get(name, name)
    return _SPARSE.fullmatch(name) or _DIAGONAL.fullmatch(name) or _DENSE.fullmatch(name)


def _cells(value: RValue) -> np.ndarray:
    """Logicals with an NA among them become numbers, since numpy's logicals have none."""
    stored = value.attribute("x")
    cells = flat(stored)
    return stored.floats() if cells.dtype == object else cells


def _has_unit_diagonal(value: RValue) -> bool:
    return list(value.attribute("diag").data) == ["U"]


def _dense(value: RValue, structure: str, shape: tuple[int, ...]) -> np.ndarray:
    cells = _cells(value)
    if structure == "ge":
        return cells.reshape(shape, order="F")
    n, _ = shape
    if len(cells) != (n * (n + 1) // 2 if structure in _PACKED else n * n):
        raise ValueError("a matrix's dimensions do not fit it")
    is_stored = np.tri(n, dtype=bool)
    if list(value.attribute("uplo").data) == ["U"]:
        is_stored = is_stored.T
    if structure in _PACKED:
        square = np.zeros(shape, cells.dtype)
        square.T[is_stored.T] = cells  # Transposed, since R fills column by column.
    else:
        square = cells.reshape(shape, order="F")
    is_triangular = structure.startswith("t")
    square = np.where(is_stored, square, np.zeros_like(square) if is_triangular else square.T)
    if _has_unit_diagonal(value):
        np.fill_diagonal(square, 1)
    return square


def _sparse(value: RValue, layout: re.Match[str], shape: tuple[int, ...]) -> Any:
    from scipy import sparse

    _, structure, storage = layout.groups()
    rows, columns, starts = (np.asarray(value.attribute(name).data, np.int64) for name in "ijp")
    if storage in "CR":
        counts = np.diff(starts)
        if counts.sum() != len(rows if storage == "C" else columns):
            raise ValueError("a sparse matrix's pointers do not fit it")
        expanded = np.repeat(np.arange(len(counts)), counts)
        rows, columns = (rows, expanded) if storage == "C" else (expanded, columns)
    cells = _cells(value) if value.attribute("x") else np.ones(len(rows), dtype=bool)
    if storage == "i":
        rows = columns = np.arange(len(cells))
    if structure == "s":
        off_diagonal = rows != columns
        rows, columns = np.r_[rows, columns[off_diagonal]], np.r_[columns, rows[off_diagonal]]
        cells = np.r_[cells, cells[off_diagonal]]
    if _has_unit_diagonal(value):
        diagonal = np.arange(shape[1])
        rows, columns = np.r_[rows, diagonal], np.r_[columns, diagonal]
        cells = np.r_[cells, np.ones(len(diagonal), cells.dtype)]
    return sparse.coo_array((cells, (rows, columns)), shape=shape).tocsc()


def _sparse_column(matrix: Any, j: int) -> Any:
    """``DataFrame.sparse.from_spmatrix`` would fill with NaN, not zero, from pandas 3 on."""
    from scipy import sparse

    start, stop = matrix.indptr[j : j + 2]
    parts = matrix.data[start:stop], matrix.indices[start:stop], [0, stop - start]
    return pd.arrays.SparseArray.from_spmatrix(sparse.csc_array(parts, (matrix.shape[0], 1)))
