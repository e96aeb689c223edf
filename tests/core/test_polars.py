"""polars' tables and columns as input."""

import datetime

import numpy as np
import polars as pl
import pytest

import rport as r
from tests.core.test_inputs import ARRAY, FRAME, USES

TABLE = pl.DataFrame(FRAME.to_dict("list"))


@pytest.mark.parametrize("use", USES)
def test_a_table_gives_the_result_of_an_array(use):
    np.testing.assert_array_equal(np.asarray(use(TABLE)), np.asarray(use(ARRAY)))


def test_a_null_is_na():
    np.testing.assert_array_equal(r.dist(pl.Series([1, None, 3])), [np.nan, 2, np.nan])


def test_categories_of_digits_are_refused():
    with pytest.raises(ValueError, match="column 'odd'"):
        r.dist(pl.DataFrame({"odd": pl.Series(["1", "2"], dtype=pl.Categorical)}))


def test_levels_are_kept():
    counts = r.table(pl.Series(["a", "b", "a"], dtype=pl.Enum(["b", "a", "c"])))
    assert list(counts.items()) == [("b", 1), ("a", 2), ("c", 0)]


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="collect"):
        r.scale(TABLE.lazy())


@pytest.mark.parametrize(
    ("show", "values", "text"),
    [
        (r.print, [1.5, 2.0], "[1] 1.5 2.0"),
        (r.str, [1, None, 3], " int [1:3] 1 NA 3"),
        (r.str, [datetime.date(2020, 3, 1)], ' Date[1:1], format: "2020-03-01"'),
    ],
)
def test_a_column_is_shown_as_in_r(show, values, text, capsys):
    show(pl.Series(values))
    assert capsys.readouterr().out == text + "\n"


def test_an_enum_is_ordered():
    grades = pl.Series(["low", "high", "mid"], dtype=pl.Enum(["low", "mid", "high"]))
    # R's daisy(data.frame(ordered(c("low", "high", "mid"), c("low", "mid", "high"))))
    assert r.daisy(pl.DataFrame({"grade": grades})).values.tolist() == [1, 0.5, 0.5]
