import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rport as r

ROWS = [[1, 0], [4, 1], [9, 1], [11, 0], [30, 1]]
ARRAY = np.array(ROWS, dtype=float)
FRAME = pd.DataFrame(ROWS, columns=["a", "b"])


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def seeded_kmeans(x):
    return r.kmeans(x, 2, rng=r.RNG(1)).centers


FORMS = {
    "lists": ROWS,
    "fortran": np.asfortranarray(ARRAY),
    "strided": np.repeat(np.repeat(ARRAY, 2, axis=0), 3, axis=1)[::2, ::3],
    "reversed": ARRAY[::-1].copy()[::-1],
    "read-only": read_only(ARRAY),
    "float32": ARRAY.astype(np.float32),
    "uint8": ARRAY.astype(np.uint8),
    "big-endian": ARRAY.astype(">f8"),
    "object": ARRAY.astype(object),
    "matrix": ARRAY.view(np.matrix),
    "nullable": FRAME.astype({"a": "Int64", "b": "boolean"}),
    "arrow": FRAME.astype({"a": "double[pyarrow]", "b": "int8[pyarrow]"}),
    "boolean": FRAME.astype({"b": bool}),
    "decimal": FRAME.map(Decimal),
    "dict": FRAME.to_dict("list"),
    "polars": pl.DataFrame(FRAME.to_dict("list")),
}
USES = [
    r.scale,
    r.dist,
    seeded_kmeans,
    lambda x: r.prcomp(x).x,
    lambda x: r.hclust(data=x).height,
    lambda x: r.silhouette([1, 1, 1, 2, 2], data=x),
    lambda x: r.pam(x, 2).medoids,
]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_one_result(form, use):
    np.testing.assert_array_equal(np.asarray(use(FORMS[form])), np.asarray(use(ARRAY)))
    assert ARRAY.tolist() == ROWS


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_memory_mapped_file_is_read_and_left_alone(use, mode, tmp_path):
    np.save(tmp_path / "x.npy", ARRAY)
    mapped = np.load(tmp_path / "x.npy", mmap_mode=mode)
    np.testing.assert_array_equal(np.asarray(use(mapped)), np.asarray(use(ARRAY)))
    assert mapped.tolist() == ROWS


@pytest.mark.parametrize(
    "x",
    [
        [1, None, 3],
        [1, pd.NA, 3],
        pd.Series([1, None, 3], dtype="Int64"),
        pd.Series([1, None, 3], dtype="double[pyarrow]"),
        np.ma.array([1, 99, 3], mask=[0, 1, 0]),
        pl.Series([1, None, 3]),
    ],
)
def test_every_kind_of_missing_value_is_na(x):
    np.testing.assert_array_equal(r.dist(x), [np.nan, 2, np.nan])


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["1", "2", "n.d.", "4", "5"], "holds text, first 'n.d.' in row 3"),
        (list("12345"), "holds numbers as text, first '1'"),
        (pd.Categorical([5, 6, 5, 6, 5]), "is categorical.* 5"),
        (pd.date_range("2020-03-01", periods=5), "holds dates, first 2020-03-01"),
        (np.arange(5) + 1j, "holds complex numbers"),
    ],
)
def test_a_column_that_is_not_numeric_is_named(use, column, message):
    with pytest.raises((ValueError, TypeError), match=f"column 'odd' of `(x|data)` {message}"):
        use(FRAME.assign(odd=column))


def test_polars_categories_of_digits_are_refused():
    with pytest.raises(ValueError, match="column 'odd'"):
        r.dist(pl.DataFrame({"odd": pl.Series(["1", "2"], dtype=pl.Categorical)}))


@pytest.mark.parametrize("use", [seeded_kmeans, r.prcomp])
def test_the_first_missing_value_is_named(use):
    x = r.datasets.load("USArrests")
    x.loc["Idaho", "Rape"] = x.loc["Utah", "Murder"] = np.nan
    with pytest.raises(ValueError, match="row 'Idaho', column 'Rape'"):
        use(x)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a;b\n1;2\n3;5\n", {}, "sep=';'"),
        ("a;b\n1;2,5\n3;5,5\n", {}, "sep=';'"),
        ("id;a;b\nx;1;2\ny;3;5\n", {"index_col": 0}, "sep=';'"),
        ("a\tb\n1\t2\n3\t5\n", {}, "separated by tabs"),
        ("a;b\n1;2,5\n3;5,5\n", {"sep": ";"}, "decimal comma"),
        ('a,b\n1,"1,234,500"\n3,5\n', {}, "grouping marks"),
        ('a,b\n1,"1,234"\n3,5\n', {}, "`thousands="),
        ("Sales,,\na,b,c\n1,2,3\n3,5,6\n", {}, "title row"),
        ("a,b,\n1,2,\n3,5,\n", {}, "is empty"),
        (",a,b\n0,1,2\n1,3,5\n", {}, "index_col=0"),
        ("id,a,b\nx,1,2\n,,\ny,3,5\n", {"index_col": 0}, "row 2 .* empty row"),
        ("id,a,b\nx,1,2\ny,3,5\nTotal,4,7\n", {"index_col": 0}, "'Total', is the sum"),
        ("a,b\n1,2\na,b\n3,5\n", {}, "repeats the header"),
        ("a,b\n1,2\n3,-\n", {}, "na_values"),
    ],
)
def test_a_misread_file_points_at_the_cause(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        r.dist(pd.read_csv(io.StringIO(text), **options))


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (None, "not a NoneType"),
        ("data.csv", "not a str"),
        ([[1, 2], [3]], "not all of one length"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
    ],
)
def test_what_is_no_table_is_refused(x, message):
    with pytest.raises((TypeError, ValueError), match=message):
        r.scale(x)
