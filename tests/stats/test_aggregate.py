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


def mixed_table():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(30_000, 7)) * np.logspace(-9, 9, 7)).add_prefix("v")
    table.insert(2, "count", rng.poisson(3, len(table)))
    table.insert(5, "flag", rng.random(len(table)) < 0.3)
    table.loc[[5, 900], "v1"], table.loc[7, "v3"] = np.nan, np.inf
    return table, np.minimum(rng.geometric(0.5, len(table)), 14)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize("function", [r.mean, r.var, r.sd])
def test_all_columns_at_once_give_what_each_group_gives_alone(function, na_rm, threads):
    table, groups = mixed_table()
    expected = r.aggregate(table, [groups], lambda values: function(values, na_rm=na_rm))
    with r.options(threads=threads):
        found = r.aggregate(table, [groups], function, na_rm=na_rm)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.live
@pytest.mark.parametrize("name", ["mean", "sum", "sd", "min", "length"])
def test_a_large_mixed_table_has_rs_statistics(name):
    table, groups = mixed_table()
    found = r.verify(r.aggregate, table.drop(columns="flag"), {"g": groups}, name)
    assert found.verdict == "identical"
