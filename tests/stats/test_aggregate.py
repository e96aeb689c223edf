"""What only Python can ask of `aggregate`. The fixtures hold R's own calls."""

import numpy as np
import pandas as pd
import pytest

import rport as r

TABLE = pd.DataFrame({"v": [1.0, 2.0, np.nan, 8.0]}, index=list("abcd"))
GROUPS = pd.Series([1, 1, 2, 2], index=list("abcd"))


def test_groups_are_matched_by_label():
    found = r.aggregate(TABLE, {"g": GROUPS[::-1]}, "sum", na_rm=True)
    assert found.to_dict("list") == {"g": [1, 2], "v": [3.0, 8.0]}


def test_groups_with_other_labels_are_refused():
    with pytest.raises(r.RefusedError, match="no label 'd'"):
        r.aggregate(TABLE, [GROUPS.rename({"d": "e"})], "sum")


def test_pythons_builtins_follow_rs_rule_for_na():
    assert r.aggregate(TABLE[::-1], [GROUPS], max)["v"].isna().tolist() == [False, True]


def test_several_values_get_a_column_each():
    found = r.aggregate(TABLE, [GROUPS], r.quantile, probs=[0, 1], na_rm=True)
    assert found.to_dict("list") == {"Group.1": [1, 2], "v.0%": [1, 8], "v.100%": [2, 8]}


def test_a_formula_is_never_evaluated():
    with pytest.raises(NotImplementedError, match="only column names"):
        r.aggregate("log(v) ~ g", TABLE.assign(g=GROUPS), "mean")
