import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import rport as r

SITES = pd.DataFrame({"oak": [1, 0, 4], "ash": [3, 2, 8], "elm": [5, 1, 0]}, index=[7, 3, 9])


@pytest.mark.parametrize("order", "CF")
def test_attributes_belong_to_the_values(order):
    x = np.array(np.random.default_rng(1).random((900, 700)), order=order)
    shares = r.decostand(x, "total")
    assert r.attr(shares.copy(), "decostand") == "total"
    np.testing.assert_array_equal(r.attr(shares, "parameters")["total"], r.rowSums(x))
    for changed in shares * 2, shares.head(), shares[::-1]:
        assert r.attr(changed, "decostand") is None


def test_parameters_have_the_rows_own_labels():
    assert r.attr(r.decostand(SITES, "total"), "parameters")["total"].loc[9] == 12


def test_attributes_are_saved(tmp_path):
    r.saveRDS(r.wisconsin(SITES), tmp_path / "x.rds")
    back = r.readRDS(tmp_path / "x.rds")
    assert r.attr(back, "decostand") == "wisconsin"
    assert r.attr(back, "parameters")["max"].to_dict() == {"oak": 4, "ash": 8, "elm": 5}


def test_ranks_leave_out_zeros_and_gaps():
    x = np.random.default_rng(2).choice([0, 1, 2, 2.5, 9, np.nan], (400, 500))
    expected = rankdata(np.where(x == 0, np.nan, x), axis=1, nan_policy="omit")
    np.testing.assert_array_equal(r.decostand(x, "rank", na_rm=True), np.where(x == 0, 0, expected))


def test_range_global_is_matched_by_label():
    part = r.decostand(SITES.head(2), "range", range_global=SITES[["elm", "oak", "ash"]])
    pd.testing.assert_frame_equal(part, r.decostand(SITES, "range").head(2))


def test_one_log_ratio_keeps_its_labels():
    ratios = r.decostand(SITES[["oak", "ash"]], "alr", pseudocount=1, reference="oak")
    assert ratios.loc[3, "ash"] == pytest.approx(np.log(3))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"method": "clr"}, ValueError, "`pseudocount` above 0"),
        ({"method": "alr", "reference": "yew"}, ValueError, "`reference`"),
        ({"method": "log", "logbase": 1}, ValueError, "`logbase`"),
        ({"method": "rclr", "ropt": 4}, ValueError, "`ropt` of at most 3"),
        ({"method": "rclr", "ropt": np.nan}, NotImplementedError, "guessing the rank"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        r.decostand(SITES, **arguments)
