"""Labels, classes and names that a recording cannot show. The fixtures hold R's values."""

import builtins
import pickle

import pandas as pd

import rport as r


def test_a_star_import_hides_no_builtin():
    names = {}
    exec("from rport import *", names)
    assert {"mean", "factor", "read_csv"} <= names.keys()
    assert not (names.keys() - {"__builtins__"}) & set(dir(builtins))


def test_rows_keep_their_own_labels():
    table = pd.DataFrame({"a": [1.26, 2.0], "b": [3.0, 4.0]}, index=[7, 3])
    before = table.copy()
    for found in (r.rowMeans(table), r.round(table, 1), r.prop_table(table), r.factor(table["a"])):
        assert found.index.tolist() == [7, 3]
    pd.testing.assert_frame_equal(table, before)


def test_a_rounded_result_of_scale_has_no_scaling():
    assert r.attr(r.round(r.scale([[1, 2], [4, 9], [5, 3]]), 1), "scaled:center") is None


def test_a_summary_of_dates_holds_timestamps_and_pickles():
    found = r.summary(pd.Series(pd.to_datetime(["2020-01-01", None, "2020-01-04"])))
    assert found["Median"] == pd.Timestamp("2020-01-02 12:00")
    assert found.NAs == 1
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)
