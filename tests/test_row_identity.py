"""Whatever names a row in a result is the input's own label, and labels are never overruled."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r
from tests.indexes import INDEX_KINDS, make_table, shuffled

pytestmark = pytest.mark.parametrize("kind", INDEX_KINDS)


@pytest.fixture(params=range(3), ids="seed {}".format)
def df(request, kind):
    return make_table(kind, request.param)


def km(df):
    return r.kmeans(df, 3, rng=r.RNG(1))


def tree(df):
    return r.hclust(r.dist(df))


def sil(df):
    labels = km(df).cluster
    return r.silhouette(labels, r.dist(df))


def with_gap(df):
    return df.mask(df == df.iloc[4, 0])


def by_formula(df, **arguments):
    return r.prcomp("~ a + b", data=with_gap(df), **arguments)


# Each gives something that is indexed by observations.
BY_ROW = {
    "scale": r.scale,
    "as_matrix": lambda df: r.as_matrix(r.dist(df)).iloc[:, 0],
    "as_matrix's columns": lambda df: r.as_matrix(r.dist(df)).iloc[0],
    "as_dist": lambda df: r.cutree(r.hclust(r.as_dist(r.as_matrix(r.dist(df)))), 3),
    "as_dist's labels": lambda df: r.cmdscale(r.as_dist(r.dist(df).values, labels=df.index)),
    "cutree": lambda df: r.cutree(tree(df), 3),
    "cutree, several": lambda df: r.cutree(r.hclust(data=df), [2, 3]),
    "ordered_labels": lambda df: pd.Series(tree(df).leaves, tree(df).ordered_labels),
    "cophenetic": lambda df: r.as_matrix(r.cophenetic(tree(df))).iloc[:, 0],
    "cmdscale": lambda df: r.cmdscale(r.dist(df), eig=True).points,
    "cmdscale of a matrix": lambda df: r.cmdscale(r.as_matrix(r.dist(df))),
    "kmeans": lambda df: km(df).cluster,
    "kmeans of a matrix": lambda df: km(r.as_matrix(r.dist(df))).cluster,
    "fitted": lambda df: r.fitted(km(df)),
    "fitted classes": lambda df: r.fitted(km(df), "classes"),
    "prcomp": lambda df: r.summary(r.prcomp(df)).x,
    "predict": lambda df: r.predict(r.prcomp(df), df.iloc[::-2]),
    "formula": lambda df: by_formula(df).x,
    "formula, exclude": lambda df: r.predict(by_formula(df, na_action="exclude")),
    "formula, subset": lambda df: by_formula(df, subset=df["c"] < 2).x,
    "na_action": lambda df: by_formula(df).na_action,
    "pam": lambda df: r.pam(df, 3).clustering,
    "pam's data": lambda df: r.pam(df, 3).data,
    "pam's diss": lambda df: r.as_matrix(r.pam(df, 3).diss).iloc[:, 0],
    "medoids": lambda df: r.summary(r.pam(df, 3)).medoids,
    "medoids of distances": lambda df: pd.Series([1, 2, 3], r.pam(r.dist(df), 3).medoids),
    "silinfo": lambda df: r.pam(df, 3).silinfo.widths,
    "hcut's silinfo": lambda df: r.hcut(df, 3).silinfo.widths.astype(float),
    "silhouette": lambda df: sil(df).to_frame(),
    "silhouette of data": lambda df: r.silhouette(km(df).cluster.tolist(), data=df).to_frame(),
    "silhouette of pam": lambda df: r.silhouette(r.pam(df, 3)).to_frame(),
    "sortSilhouette": lambda df: r.sortSilhouette(sil(df)).to_frame(),
    "row_names": lambda df: pd.Series(range(len(df)), r.sortSilhouette(sil(df)).row_names),
}


@pytest.mark.parametrize("name", BY_ROW)
def test_a_label_finds_the_row_that_it_describes(df, name):
    # Text that spells each row's position cannot be taken for any number, so it tells the truth.
    spelled = df.set_axis([f"at {position}" for position in range(len(df))])
    found, expected = BY_ROW[name](df), BY_ROW[name](spelled)
    labels = df.index[spelled.index.get_indexer(expected.index)]
    pd.testing.assert_index_equal(found.index, labels, exact="equiv")
    np.testing.assert_array_equal(found, expected)


def test_medoids_are_rows_of_the_table(df):
    fit = r.pam(df, 3)
    assert df.loc[fit.medoids.index].equals(fit.medoids)
    assert df.loc[r.pam(r.dist(df), 3).medoids].equals(df.iloc[fit.id_med - 1])


def test_residuals_line_up(df):
    assert ((df - r.fitted(km(df))) ** 2).to_numpy().sum() == pytest.approx(km(df).tot_withinss)


# Each is given the table, and the same rows in another order.
PAIRED = {
    "silhouette": lambda df, other: r.silhouette((other["a"] > 2) + 1, r.dist(df)).sil_width,
    "silhouette of data": lambda df, other: r.silhouette((other["a"] > 2) + 1, data=df).sil_width,
    "dmatrix": lambda df, other: (
        r.silhouette((df["a"] > 2) + 1, dmatrix=r.as_matrix(r.dist(other))).sil_width
    ),
    "subset": lambda df, other: r.prcomp("~ .", data=df, subset=other["a"] < 2).x,
    "cor": lambda df, other: r.cor(df["a"], other["b"]),
    "cov": lambda df, other: r.cov(df, other),
    "cor of distances": lambda df, other: r.cor(r.dist(df), r.dist(other, "manhattan")),
    "sum of distances": lambda df, other: (r.dist(df) + r.dist(other)).values,
    "cor_cophenetic": lambda df, other: r.cor_cophenetic(tree(df), r.dist(other)),
    "cor_cophenetic of trees": lambda df, other: r.cor_cophenetic(tree(other), tree(df)),
    "cmdscale": lambda df, other: r.cmdscale(r.as_matrix(r.dist(df)).loc[:, other.index]),
    "as_dist": lambda df, other: r.as_dist(r.as_matrix(r.dist(df)).loc[other.index]).values,
    "purity": lambda df, other: r.purity_score(km(df).cluster, other["a"] > 2),
    "entropy": lambda df, other: r.entropy_score(km(df).cluster, other["a"] > 2),
    "FUNcluster": lambda df, other: r.clusGap(
        df,
        lambda x, k: {"cluster": (other if x.index.equals(df.index) else x)["a"].gt(2) + 1},
        2,
        B=1,
        rng=r.RNG(1),
    ).Tab["logW"],
}


@pytest.mark.parametrize("name", PAIRED)
def test_a_labelled_argument_is_matched_or_refused(df, name):
    expected = PAIRED[name](df, df)
    try:
        found = PAIRED[name](df, shuffled(df))
    except r.RefusedError:
        return
    np.testing.assert_allclose(found, expected)


def test_entanglement_matches_leaves_by_label(df, kind):
    first, second = tree(df), tree(shuffled(df))
    if kind == "default":
        with pytest.raises(r.RefusedError, match="different orders"):
            r.entanglement(first, second)
        return
    shifts = np.abs(second.ordered_labels.get_indexer(first.ordered_labels) - np.arange(len(df)))
    worst = np.abs(np.arange(len(df)) - np.arange(len(df))[::-1])
    assert r.entanglement(first, second, L=1) == shifts.sum() / worst.sum()


def test_the_default_index_is_not_taken_for_labels_from_one(kind):
    df = make_table(kind)
    from_one = df.set_axis(range(1, len(df) + 1))
    with pytest.raises(r.RefusedError, match="shuffle of 1, 2, 3"):
        r.entanglement(tree(df.reset_index(drop=True)), tree(shuffled(from_one)))


STORED = {
    "pam": lambda df: r.pam(df, 3),
    "pam of distances": lambda df: r.summary(r.pam(r.dist(df), 3)),
    "hcut": lambda df: r.hcut(df, 3),
    "sortSilhouette": lambda df: r.sortSilhouette(sil(df)),
    "silhouette of pam": lambda df: r.sortSilhouette(r.silhouette(r.pam(df, 3))),
    "as_matrix": lambda df: r.as_matrix(r.dist(df)),
    "fitted": lambda df: r.fitted(km(df)),
    "formula": by_formula,
}


@pytest.mark.parametrize("name", STORED)
def test_copies_and_files_print_alike(kind, name, tmp_path, capsys):
    value = STORED[name](make_table(kind))
    r.saveRDS(value, tmp_path / "value.rds")
    twins = [pickle.loads(pickle.dumps(value)), r.readRDS(tmp_path / "value.rds")]
    if not isinstance(value, pd.DataFrame):
        twins.append(copy.deepcopy(value))
    r.print(value)
    expected = capsys.readouterr().out
    for twin in twins:
        r.print(twin)
        assert capsys.readouterr().out == expected


def test_a_fit_comes_back_from_r_under_the_labels_of_its_table(df, tmp_path):
    fit = r.pam(r.dist(df), 3)
    r.saveRDS({"df": df, "fit": fit}, tmp_path / "both.rds")
    read_df, read_fit = r.readRDS(tmp_path / "both.rds").values()
    np.testing.assert_array_equal(read_df.loc[read_fit.medoids], df.loc[fit.medoids])
    rows, read_rows = fit.silinfo.widths.index, read_fit.silinfo.widths.index
    np.testing.assert_array_equal(read_df.loc[read_rows], df.loc[rows])
