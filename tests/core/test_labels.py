"""A labelled argument is matched by label or refused, and a refusal's advice is right."""

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core.labels import match_rows

INDEXES = {
    "default": pd.RangeIndex(6),
    "gapped": pd.Index([0, 1, 3, 4, 7, 9]),
    "shuffled": pd.Index([3, 0, 5, 4, 1, 2]),
    "text": pd.Index(list("uvwxyz")),
    "R's numbers": pd.Index(list("123456")),
    "two levels": pd.MultiIndex.from_product([list("ab"), [1, 2, 3]]),
}


@pytest.mark.parametrize("kind", INDEXES)
def test_no_reordering_is_dealt_out_by_position(kind):
    rows = INDEXES[kind]
    values = pd.Series(range(6), rows)
    generator = np.random.default_rng(0)
    for _ in range(20):
        shuffled = values.iloc[generator.permutation(6)]
        if kind == "default":
            with pytest.raises(r.RefusedError):
                match_rows(shuffled, rows, "col")
        else:
            assert match_rows(shuffled, rows, "col").tolist() == list(range(6))


@pytest.mark.parametrize("kind", INDEXES)
def test_a_column_of_the_whole_table_serves_a_subset(kind):
    rows = INDEXES[kind]
    assert match_rows(pd.Series(range(6), rows), rows[[4, 1, 2]], "col").tolist() == [4, 1, 2]


@pytest.mark.parametrize(
    ("given", "rows"),
    [(list("123"), range(3)), (range(3), list("cab")), (list("xyz"), list("cab"))],
)
def test_unrelated_labels_pair_by_position(given, rows):
    assert match_rows(pd.Series([7, 8, 9], given), pd.Index(rows), "col").tolist() == [7, 8, 9]


@pytest.mark.parametrize(
    ("given", "rows", "message"),
    [
        (list("abd"), list("abc"), "has no label 'c'"),
        (list("ab"), list("abc"), "has no label 'c'"),
        (list("aab"), list("aba"), "'a' more than once"),
        (list("124"), [0, 1, 3], "row_numbers=True"),
        (list("1234"), [1, 2], "row_numbers=True"),
    ],
)
def test_what_cannot_be_matched_is_refused(given, rows, message):
    with pytest.raises(r.RefusedError, match=message):
        match_rows(pd.Series(0, given), pd.Index(rows), "col")


@pytest.fixture
def flowers():
    return r.datasets.load("iris")


def petal_groups(x):
    return r.cutree(r.hclust(r.dist(x)), 2)


def test_the_advice_for_a_default_index_is_right_in_both_cases(flowers):
    petals = flowers[["Petal.Length"]].map(lambda length: float(length > 2.5))
    shuffled = flowers.sample(frac=1, random_state=1)
    from_array = petal_groups(petals.loc[shuffled.index].to_numpy())
    from_table = petal_groups(petals)
    for groups, advice, species in (
        (from_array, "`.to_numpy()`", shuffled["Species"].to_numpy()),
        (from_table, "`.sort_index()`", shuffled["Species"].sort_index()),
    ):
        with pytest.raises(r.RefusedError) as refusal:
            r.table(groups, shuffled["Species"])
        assert advice in str(refusal.value)
        assert sorted(r.table(groups, species).to_numpy().ravel()) == [0, 0, 0, 50, 50, 50]


def test_the_advice_for_two_sets_of_labels_is_right():
    x = r.datasets.load("USArrests")["Murder"]
    with pytest.raises(r.RefusedError, match=r"Select from `y` with `\.loc`"):
        r.cor(x, x.sort_values())
    assert r.cor(x, x.sort_values().loc[x.index]) == 1
