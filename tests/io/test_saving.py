"""What Python's values become in R, and that R's attributes stay only with their own values."""

import datetime
import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rport as r
from rport._core import registry
from rport._core.layout import Layout

INDIA = datetime.timezone(datetime.timedelta(hours=5, minutes=30))


@pytest.mark.parametrize(
    ("cells", "r_class", "numbers"),
    [
        ([datetime.date(1970, 1, 2), None], "Date", [1, np.nan]),
        (np.array(["1970-01-03"], "M8[D]"), "Date", [2]),
        (pd.to_datetime(["1970-01-02"]), "POSIXct", [86400]),
        (pd.to_datetime(["1970-01-01 09:00"]).tz_localize("Asia/Tokyo"), "POSIXct", [0]),
        (pd.to_datetime(["1970-01-01 05:30"]).tz_localize(INDIA), "POSIXct", [0]),
        (pd.to_timedelta([1, 2], unit="D"), "difftime", [1, 2]),
        (pd.to_timedelta([1.5, None], unit="s"), "difftime", [1.5, np.nan]),
        ([datetime.time(1, 0, 1)], "hms", [3601]),
    ],
)
def test_times_keep_their_kind(cells, r_class, numbers, saved, there_and_back):
    table = pd.DataFrame({"z": cells})
    (column,) = saved(table).data
    assert column.classes[0] == r_class
    np.testing.assert_array_equal(column.data, numbers)
    if isinstance(table["z"].dtype, pd.DatetimeTZDtype):
        assert there_and_back(table)["z"][0].isoformat() == table["z"][0].isoformat()


def test_cells_that_are_not_single_values_make_a_list_column(there_and_back):
    back = there_and_back(pd.DataFrame({"z": [np.arange(2000.0), "a", 0.1 + 0.2, None]}))["z"]
    assert back[0].tolist() == list(range(2000))
    assert back[1:].tolist() == ["a", 0.1 + 0.2, None]


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        (pd.period_range("2020", periods=2, freq="M"), "Period"),
        (pd.interval_range(0, 2), "Interval"),
        ([{1, 2}, {3}], "set"),
        ([len, "a"], "builtin_function"),
    ],
)
def test_unknown_cells_are_refused_by_name(cells, name, saved):
    with pytest.raises(TypeError, match=f"in 'table': in column 'z': .*{name}"):
        saved({"table": pd.DataFrame({"z": cells})})


def test_a_function_that_was_added_to_a_fit_is_refused(saved):
    tree = r.hclust(r.dist([1, 2, 9]))
    tree["prepare"] = len
    with pytest.raises(TypeError, match="component 'prepare'"):
        saved(tree)


def test_a_list_of_single_values(containers, saved):
    assert saved([1.0, 2.0]).kind == "double"
    assert saved(containers["scalars"]).kind == "list"


def test_scipys_sparse_matrices(there_and_back):
    matrix = sparse.csr_array([[0, 1.5], [2, 0], [0, 0]])
    assert there_and_back(matrix).to_numpy().tolist() == matrix.toarray().tolist()


def test_a_column_keeps_its_attributes_only_while_it_is_unchanged(containers, saved):
    table = containers["columns"].drop(columns="id")
    kept = saved(table.assign(more=1)).components()
    assert kept["answer"].classes[0] == "haven_labelled"
    assert (kept["pair"].shape, kept["wait"].attribute("units").data) == ((3, 2), ["weeks"])

    changed = saved(table.assign(answer=table["answer"] * 2, **{"pair.a": 0})).components()
    assert (changed["answer"].data.tolist(), changed["answer"].attributes) == ([2, 4, 14], {})
    assert changed["pair.a"].data.tolist() == [0, 0, 0]
    assert r.attr(table["answer"] * 2, "labels") is None

    backwards = saved(table[::-1]).components()
    assert backwards["answer"].data.tolist() == [7, 2, 1]
    assert backwards["far"].classes == backwards["endless"].classes == ("Date",)
    assert backwards["summer"].attribute("tzone").data == ["Europe/Paris"]


def test_an_edit_in_place_is_saved(containers, saved):
    containers["kept"].iloc[0, 0] = -1
    containers["fits"]["d"].values[0] = -1
    assert saved(containers["kept"]).data[0].data[0] == saved(containers["fits"]["d"]).data[0] == -1
    assert "na.action" not in saved(containers["kept"]).attributes


def test_a_dropped_column_is_in_no_pickle(containers):
    assert b"Agrees" not in pickle.dumps(containers["columns"][["v"]])
    assert b"rport.io" not in pickle.dumps(containers["columns"][["v"]])


@dataclass
class Chain:
    """A class that rport does not know, flat here and deeply nested in R."""

    r_class = ("chain",)
    heights: list

    def to_layout(self):
        node = Layout(1, {"leaf": True})
        for height in self.heights:
            node = Layout([node, Layout(2)], {"height": height})
        return node

    @classmethod
    def from_layout(cls, stored):
        heights = []
        while stored.is_list:
            heights.append(stored.attribute("height", float))
            stored = stored.items()[0]
        return cls(heights[::-1])


def test_a_new_class_brings_its_own_layout(monkeypatch, there_and_back):
    monkeypatch.setattr(
        "rport.io.classes.declared_classes", lambda: [*registry.declared_classes(), Chain]
    )
    chain = Chain([float(height) for height in range(5000)])
    assert there_and_back(chain) == chain
