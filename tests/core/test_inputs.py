import io
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xarray as xr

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
        ("id,a,b\nx,1,2\ny,3,5\nAll,4,7\n", {"index_col": 0}, "'All', is the sum"),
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


@pytest.mark.parametrize(
    "x",
    [
        pd.DataFrame({"CD4;CD8": [1, 2, 3]}),
        pd.DataFrame({"a": [1, 2, 3]}, pd.Index(list("xyz"), name="state;region")),
        pd.DataFrame({"a": [1, 2, 3], "b": [5, 5, 5]}, ["Some", "Most", "All"]),
        pd.DataFrame({"a": [1, 2, 3]}, ["AML", "CML", "ALL"]),
        pd.DataFrame({"a": [1, 2, 3], "b": [5, 5, 5]}, ["Shell", "BP", "Total"]),
        pd.DataFrame({"CD4;CD8": [1, 2, 3]}, ["x;y", "z", "w"]),
        pd.DataFrame({"a": [1, 2, 3], "Unnamed: 1": [5, 5, 5]}),
        pd.DataFrame({"Unnamed: 0": [5, 5, 5], "a": [1, 2, 3]}),
    ],
)
def test_a_sound_table_that_resembles_a_misread_one_is_taken(x):
    assert list(r.dist(x)) == [1, 2, 1]


def test_a_multiindex_names_medoids_and_is_counted():
    index = pd.MultiIndex.from_arrays([list("aabbb"), [1, 1, 2, 2, 2]])
    assert '"b.2"' in repr(r.pam(r.dist(FRAME.set_axis(index)), 2)).splitlines()[3]
    assert r.table(index).tolist() == [2, 3]


def tree(x):
    return r.hclust(r.dist(x))


@pytest.mark.parametrize(
    "pair",
    [
        lambda x, y: r.cor_cophenetic(tree(x), tree(y)),
        lambda x, y: r.cor_cophenetic(tree(x), r.dist(y)),
        lambda x, y: r.cor(r.cophenetic(tree(x)), r.dist(y)),
        lambda x, y: r.entanglement(tree(x), tree(y)),
        lambda x, y: r.rnorm(5, x["a"], y["b"]),
        lambda x, y: r.runif(5, x["b"], y["a"]),
    ],
)
def test_the_default_index_is_not_paired_with_its_shuffle(pair):
    shuffled = FRAME.iloc[[3, 0, 4, 1, 2]]
    for x, y in ((FRAME, shuffled), (shuffled, FRAME)):
        with pytest.raises(r.RefusedError, match="different orders"):
            pair(x, y)


def test_the_numbers_of_as_matrix_never_align_one_row_off():
    square = r.as_matrix(r.dist(FRAME))
    assert square.index.equals(FRAME.index)
    for made in (r.cutree(r.hclust(r.as_dist(square)), 2), r.cmdscale(square, 1)):
        assert made.index.equals(FRAME.index)
    assert r.silhouette(r.cutree(tree(FRAME), 2), square).sil_width.index.equals(FRAME.index)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.dist(FRAME, p=3), "`p` has no effect"),
        (lambda: r.dist(FRAME.assign(c=np.nan)), "column 'c' .* wholly missing"),
        (lambda: r.silhouette(r.pam(FRAME, 2), r.dist(FRAME)), "only `x` has an effect"),
        (
            lambda: r.silhouette([1, 1, 2, 2, 2], r.dist(FRAME), r.as_matrix(r.dist(FRAME))),
            "`dmatrix` has no effect",
        ),
    ],
)
def test_what_r_passes_over_gets_a_warning(call, message):
    with pytest.warns(r.ExtraWarning, match=message) as caught:
        call()
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        ("a;b\n1;2,5\n3;5,5\n", "sep=';'", {"sep": ";", "decimal": ","}),
        ("a\tb\n1\t2.5\n3\t5.5\n", "sep='\\t'", {"sep": "\t"}),
        ('a,b\n1,"2,5"\n3,"5,5"\n', 'decimal=","', {"decimal": ","}),
        ("Sales,\na,b\n1,2.5\n3,5.5\n", "skiprows=", {"skiprows": 1}),
        ("a,b\n1,2.5\na,b\n3,5.5\n", "skiprows=", {"skiprows": [2]}),
        (",a,b\n0,1,2.5\n1,3,5.5\n", "index_col=0", {"index_col": 0}),
    ],
)
def test_the_advice_for_a_misread_file_gives_its_numbers(text, advice, options):
    with pytest.raises(r.RefusedError) as refusal:
        r.dist(pd.read_csv(io.StringIO(text)))
    assert advice in str(refusal.value)
    read = r.scale(pd.read_csv(io.StringIO(text), **options), False, False)
    assert read.to_numpy().tolist() == [[1, 2.5], [3, 5.5]]


def test_covariances_with_a_total_are_no_table_with_totals():
    scores = FRAME.assign(Total=FRAME.sum(axis=1))
    assert r.scale(scores.cov()).shape == (3, 3)


def test_the_refusal_of_distances_names_the_way_to_rs_answer():
    d = r.dist(FRAME)
    with pytest.raises(r.RefusedError, match="as_matrix"):
        r.prcomp(d)
    assert r.prcomp(r.as_matrix(d)).x.shape == (5, 5)


NAMED = FRAME.set_axis(list("vwxyz")).astype(float)
LIBRARIES = {
    "arrow": pa.Table.from_pandas,
    "arrow batch": pa.RecordBatch.from_pandas,
    "dask": lambda x: dd.from_pandas(x, npartitions=2, sort=False),
    "xarray": xr.DataArray,
    "xarray dataset": xr.Dataset.from_dataframe,
}


@pytest.mark.parametrize("library", LIBRARIES)
def test_other_libraries_tables_keep_their_names(library):
    convert = LIBRARIES[library]
    scaled = r.scale(convert(NAMED))
    assert (list(scaled.index), list(scaled.columns)) == (list("vwxyz"), ["a", "b"])
    fit = r.prcomp(NAMED)
    np.testing.assert_allclose(r.predict(fit, convert(NAMED[["b", "a"]])), fit.x)


@pytest.mark.parametrize("library", ["dask", "xarray"])
def test_other_libraries_vectors_are_not_paired_against_their_labels(library):
    backwards = LIBRARIES[library](NAMED["b"].iloc[::-1])
    for pair in (r.cor, r.table):
        with pytest.raises(r.RefusedError, match="different orders"):
            pair(NAMED["a"], backwards)


def test_table_counts_a_frame_alike_whoever_made_it():
    made = r.scale(FRAME, False, False)
    assert r.table(made).equals(r.table(FRAME.astype(float)))
    assert r.table(made).shape == (5, 2)
