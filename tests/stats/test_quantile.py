import numpy as np
import pytest

import rport as r


def test_names_are_rs():
    # R: names(quantile(1:3, c(.125, .045, .96, .0999, 1e-9, NA), digits = 1))
    found = r.quantile([1, 2, 3], [0.125, 0.045, 0.96, 0.0999, 1e-9, np.nan], digits=1)
    assert found.index.tolist() == ["12%", "4%", "100%", "1e+01%", "0.0000001%", ""]
    for count, second in ((99, "1%"), (100, "1.00000%")):
        assert r.quantile([1], [1 / 3, *np.arange(1, count) / 100]).index[1] == second


def test_a_probability_may_be_just_outside():
    assert r.quantile([1, 2, 3], [-2.2e-14, 1 + 2.2e-14]).to_dict() == {"0%": 1, "100%": 3}
    with pytest.raises(ValueError, match="`probs`"):
        r.quantile([1, 2, 3], 1 + 2.3e-14)


def test_a_fuzz_that_skips_values_is_refused():
    with pytest.raises(r.RefusedError, match="`fuzz`"):
        r.quantile(range(1000), 0.5, fuzz=0.01)


def test_a_frame_is_pooled_whoever_made_it():
    arrests = r.datasets.load("USArrests")
    for table in (arrests, r.as_matrix(arrests), r.as_matrix(arrests) * 1):
        assert r.quantile(table, 0.5).item() == np.median(arrests)
        assert r.sd(table) == pytest.approx(np.std(arrests.to_numpy(), ddof=1), rel=1e-14)
