"""The expected points, symbols and colours are those that fpc 2.2-14 hands to R's `plot.xy`."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rport as r
from rport.fpc import plotcluster as module

X = r.datasets.load("USArrests").iloc[:12]
THREE, SIX = np.tile([1, 2, 3], 4), np.tile([1, 2, 3, 4, 5, 6], 2)
POINTS_OF_THREE = [[-1.324714, -4.098324, -4.378993], [1.835553, 0.7701742, 2.429487]]


@pytest.fixture
def handed(monkeypatch):
    """Make `plotcluster` return what it hands to `plot`."""
    monkeypatch.setattr(module, "plot_xy", lambda x, y, **looks: {"xy": np.array([x, y]), **looks})
    return r.plotcluster


@pytest.mark.parametrize(
    ("x", "labels", "options", "expected"),
    [
        (X, THREE, {}, POINTS_OF_THREE),
        (X, np.tile(["a", "b", "c"], 4), {}, POINTS_OF_THREE),
        (X.assign(constant=1), THREE, {}, POINTS_OF_THREE),
        (X, pd.Series(THREE, X.index).iloc[::-1], {}, POINTS_OF_THREE),
        (X, SIX, {}, [[-2.294654, -3.45418, -4.47229], [-3.735959, -3.367414, -5.289032]]),
        (
            X,
            [4, *THREE[1:]],
            {},
            [[-1.146031, -3.788914, -4.038198], [-1.987554, -1.451335, -2.448942]],
        ),
        (X / 1e5, THREE, {}, [[-2.991316, -3.283202, -3.937914], [0.7004039, 0.627554, 0.6436653]]),
        (
            X,
            SIX,
            {"ignorepoints": True, "ignorenum": 2},
            [[10.11271, 1.769257, 11.48471], [2.597527, 3.468817, 4.895543]],
        ),
    ],
)
def test_the_points_are_rs_but_for_the_sign_of_an_axis(handed, x, labels, options, expected):
    found = handed(x, labels, rng=r.RNG(1), **options)["xy"][:, :3]
    signs = np.sign(found[:, :1] * np.array(expected)[:, :1])
    np.testing.assert_allclose(found * signs, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("labels", "symbols", "colors", "next_draw"),
    [
        (THREE + 9, "123", "black red green", 0.2655087),
        (THREE - 1, "012", "black red green", 0.2655087),
        (THREE == 1, "100", "red black black", 0.2655087),
        (SIX, "123456", "black red green blue dodgerblue2 orchid2", 0.9446753),
        (THREE * 3, "147", "black blue mediumseagreen", 0.6607978),
        (THREE * 30, "1uY", "black grey83 gold", 0.4100841),
    ],
)
def test_the_marks_and_the_random_stream_are_rs(handed, labels, symbols, colors, next_draw):
    rng = r.RNG(1)
    found = handed(X, labels, rng=rng)
    assert "".join(found["pch"][: len(symbols)]) == symbols
    assert " ".join(found["col"][: len(symbols)]) == colors
    assert r.runif(1, rng=rng)[0] == pytest.approx(next_draw, rel=1e-6)


@pytest.mark.parametrize(
    ("method", "ends"),
    [
        ("bc", [[-5.488031, -3.413074], [0.1851482, -2.39166]]),
        ("vbc", [[-10.14958, 3.070206], [1.365418, 2.039931]]),
        ("mvdc", [[9.281778, 1.924262], [7.545205, 6.894194]]),
        ("adc", [[-10.55548, 2.670878], [1.453514, 1.725946]]),
        ("awc", [[-9.665731, 3.517636], [0.4779934, -0.5565059]]),
        ("arc", [[-14.21759, 3.139782], [-0.292115, 0.7966745]]),
        ("nc", [[-6.366781, 0.3200942], [-9.06695, -5.96733]]),
        ("wnc", [[5.234797, -1.078707], [-9.700157, -5.757118]]),
        ("anc", [[-12.45297, 4.273989], [-2.055311, -3.765286]]),
    ],
)
def test_the_other_projections_and_their_draws_are_rs(handed, method, ends):
    iris, rng = r.datasets.load("iris"), r.RNG(1)
    found = handed(iris.iloc[:, :4], iris["Species"], 2, method, rng=rng)["xy"][:, [0, -1]]
    signs = np.sign(found[:, :1] * np.array(ends)[:, :1])
    np.testing.assert_allclose(found * signs, ends, rtol=1e-6)
    next_draw = 0.5260191 if method in ("mvdc", "arc", "nc", "wnc", "anc") else 0.2655087
    assert r.runif(1, rng=rng)[0] == pytest.approx(next_draw, rel=1e-6)


def test_an_asymmetric_projection_marks_its_class(handed):
    found = handed(X, np.tile(["a", "b", "c"], 4), "b", pointsbyclvecd=False)
    assert (found["xlab"], list(found["pch"][:3])) == ("awc 1", [1, 2, 1])


def test_other_marks(handed):
    found = handed(X, SIX - 1, ignorepoints=True, pointsbyclvecd=False)
    assert list(found["pch"][:3]) == ["N", 2, 3]
    assert list(found["col"][:3]) == [1, 2, 3]
    assert handed(X, THREE, bw=True)["col"] == "black"
    assert "".join(handed(X, THREE * 10**6)["pch"][:3]) == "123"


def test_one_column_is_drawn_against_the_labels(handed):
    np.testing.assert_array_equal(handed(X.Murder, THREE + 4)["xy"], [X.Murder, THREE + 4])


def test_every_row_is_drawn():
    ax = r.plotcluster(X, THREE, main="Arrests", ax=Figure().gca())
    assert [len(points.get_offsets()) for points in ax.collections] == [4, 4, 4]
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == ("Arrests", "dc 1", "dc 2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "vbc"}, "give `clnum`"),
        ({"clnum": 7}, "not a class"),
        ({"method": "nc", "x": X.assign(constant=1)}, "one plane"),
        ({"clvecd": THREE[1:]}, "11 labels"),
        ({"clvecd": np.arange(12)}, "two or more rows"),
        ({"x": X.where(X != 10)}, "Alaska"),
        ({"x": r.dist(X)}, "cmdscale"),
    ],
)
def test_what_cannot_be_drawn_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        r.plotcluster(**{"x": X, "clvecd": THREE, **change})


@pytest.mark.parametrize(
    ("method", "tuning", "first_point"),
    [
        ("dc", {"pool": "equal"}, [4.893701, -0.6628007]),
        ("nc", {"nn": 8, "sphere": "classical"}, [0.4264498, -3.330056]),
        ("wnc", {"nn": 8, "sphere": "none"}, [239.7528, -28.65944]),
        ("mvdc", {"sphere": np.eye(4) + 1}, [177.3564, -4.637131]),
        ("awc", {"mahal": "md", "alpha": 0.5, "clweight": True}, [0.5808972, -4.649138]),
        ("arc", {"clweight": False}, [-3.515479, 2.593845]),
        ("anc", {"nn": 8}, [2.095601, -4.611038]),
    ],
)
def test_the_projections_take_their_own_arguments(handed, method, tuning, first_point):
    x, labels = r.datasets.load("USArrests").head(30), np.tile([1, 2, 3, 1, 2], 6)
    found = handed(x, labels, 2, method, rng=r.RNG(1), **tuning)["xy"][:, 0]
    np.testing.assert_allclose(np.abs(found), np.abs(first_point), rtol=1e-6)


def test_an_argument_of_another_projection_is_pointed_out(handed):
    with pytest.warns(UserWarning, match="`nn` has no effect on the `method` 'dc'"):
        handed(X, THREE, nn=5)
