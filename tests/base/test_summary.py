import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.base.collation import english_order

NUMPY_METHODS = [
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
]


@pytest.fixture
def iris():
    return r.datasets.load("iris")


def test_tables_and_summaries_survive_pickle_and_deepcopy(iris):
    y = iris["Species"]
    for x in (
        r.table(y),
        r.table(y, y),
        r.table(y, y, dnn=None),
        r.summary(y),
        r.summary(iris),
        r.summary([1, None]),
    ):
        for again in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
            assert type(again) is type(x)
            assert repr(again) == repr(x)


def test_a_table_is_usable_as_pandas(iris):
    long = iris["Sepal.Length"] > 5
    counts = r.table(iris["Species"], long)
    assert counts.loc["setosa", True] == 22
    assert (counts.to_numpy() == pd.crosstab(iris["Species"], long).to_numpy()).all()
    assert type(counts / 150) is pd.DataFrame
    assert r.table([3, 3, 7])[3] == 2
    assert r.summary([1, 2, 6])["Mean"] == 3


def test_levels_keep_their_own_text():
    ids = r.table([2**53 + 1, 2**53], useNA="always")
    assert r.attr(ids, "dimnames") == [["9007199254740992", "9007199254740993", None]]
    days = r.table(pd.to_datetime(["2020-01-02", "2019-05-01", None]), useNA="ifany")
    assert r.attr(days, "dimnames") == [["2019-05-01", "2020-01-02", None]]
    assert r.table([100000, 2], exclude=1e5).to_dict() == {2: 1}


def test_headers_are_the_plain_variables_and_keywords(iris):
    y = iris["Species"]
    for counts, headers in [
        (r.table(y, iris["Species"]), ["y", ""]),
        (r.table(y, other=y, useNA="no"), ["y", "other"]),
        (r.table(y, y, deparse_level=0), ["", ""]),
        (r.table(y, iris.Species, deparse_level=2), ["y", "iris.Species"]),
        (r.table(*[y, y]), ["", ""]),
        (r.table(iris.iloc[:, 3:]), ["Petal.Width", "Species"]),
    ]:
        assert counts.r_titles() == headers


@pytest.mark.parametrize("function", [r.table, r.purity_score, r.entropy_score, r.cor])
@pytest.mark.parametrize("index", [None, list("abcd")])
def test_inputs_in_different_orders_are_refused(function, index):
    labels = pd.Series([2, 1, 2, 1], index)
    with pytest.raises(r.RefusedError, match="different orders"):
        function(labels, labels.sort_values())


def test_the_quick_order_of_ascii_is_unicodes():
    rng = np.random.default_rng(1)
    for letters in (list("aAbB _-1"), [chr(code) for code in range(32, 127)]):
        texts = list({"".join(rng.choice(letters, rng.integers(0, 5))) for _ in range(2000)})
        assert english_order(texts) == english_order([*texts, "한"])[:-1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.table(), ValueError, "nothing to count"),
        (lambda: r.table([1], [1], [1]), NotImplementedError, "one or two"),
        (lambda: r.table([1], [1, 2]), ValueError, "has 2"),
        (lambda: r.table([1], dnn=["a", "b"]), ValueError, "`dnn`"),
        (lambda: r.table(pd.Series([[1], [2]])), TypeError, "single values"),
        (lambda: r.table(np.arange(10**6), np.arange(10**6)), r.TooLargeError, "1,000,000 x"),
        (lambda: r.summary(r.table([1])), NotImplementedError, "no summary"),
        (lambda: r.summary([1], maxsum=2), TypeError, "`maxsum`"),
        (
            lambda: r.summary(pd.DataFrame({"day": pd.to_timedelta([1, 2], "D")})),
            NotImplementedError,
            "'day'",
        ),
        (lambda: r.quantile([1, None]), ValueError, "position 2"),
        (lambda: r.quantile([1], type=10), ValueError, "`type`"),
        (lambda: r.purity_score([], []), ValueError, "empty"),
        (lambda: r.entropy_score([1, 2], [1, None]), ValueError, "`truth` has a missing"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("kind", range(1, 10))
def test_quantiles_agree_with_numpy_and_leave_the_data(kind):
    rng = np.random.default_rng(kind)
    x, probs = rng.normal(size=23), rng.random(50)
    before = x.copy()
    expected = np.quantile(x, probs, method=NUMPY_METHODS[kind - 1])
    np.testing.assert_allclose(r.quantile(x, probs, type=kind), expected, atol=1e-14)
    r.summary(x)
    assert (x == before).all()


def test_scores_take_any_labels():
    clusters, classes = [0, 0, 0, 1, 1, 1, 1, 1], list("aaaaabbb")
    assert r.purity_score(clusters, classes) == 6 / 8
    bits = -(0.4 * np.log2(0.4) + 0.6 * np.log2(0.6))
    for labels in (clusters, 1 - np.array(clusters)):
        assert r.entropy_score(labels, classes) == pytest.approx(5 / 8 * bits)


def test_the_summary_of_a_list_is_r_s():
    x = r.scale(r.datasets.load("USArrests"))
    tree = r.hclust(r.dist(x))
    assert list(tree) == r.names(tree)
    assert repr(r.summary(tree)).splitlines() == [
        "            Length Class  Mode     ",
        "merge       98     -none- numeric  ",
        "height      49     -none- numeric  ",
        "order       50     -none- numeric  ",
        "labels      50     -none- character",
        "method       1     -none- character",
        "call         2     -none- call     ",
        "dist.method  1     -none- character",
    ]
    fit = r.pam(x, 3)
    parts = {name: fit[name] for name in ("medoids", "isolation", "silinfo", "diss", "call")}
    assert r.summary(parts | {"frame": r.datasets.load("iris"), "flag": True}).values.tolist() == [
        ["  12", "-none-", "numeric"],
        ["   3", "factor", "numeric"],
        ["   3", "-none-", "list"],
        ["1225", "dissimilarity", "numeric"],
        ["   3", "-none-", "call"],
        ["   5", "data.frame", "list"],
        ["   1", "-none-", "logical"],
    ]
