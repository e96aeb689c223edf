"""NaN and NA are told apart as in R, also on a CPU whose 0/0 has no sign bit. The words are R's."""

import numpy as np
import pytest

import rport as r
from rport._format import value_text

ODD = np.array([[1, 4, 1, np.nan], [2, 4, np.inf, np.nan], [np.nan, 4, 2, np.nan]])
CASES = {
    "scale": (lambda: r.scale(ODD).iloc[2], "NA NaN NaN NA"),
    "scale by row": (lambda: r.scale(ODD[:, 1:].copy()).iloc[1], "NaN NaN NA"),
    "scaled:center": (lambda: r.attr(r.scale(ODD), "scaled:center"), "1.5 4.0 Inf NaN"),
    "kmeans": (
        lambda: r.kmeans([1, 2, 3, 4], [1, 2, 30], algorithm="Lloyd").centers,
        "1.5 3.5 NaN",
    ),
    "var": (lambda: [r.var([1, np.inf]), r.var([1, np.nan]), r.sd([1, np.inf])], "NaN NA NaN"),
    "cor": (lambda: [r.cor([1, 2, last], [1, 2, 3]) for last in (np.inf, np.nan)], "NaN NA"),
    "cov": (lambda: r.cov([1, 2, np.inf], [1, 2, 3], use="pairwise"), "NaN"),
    "draws": (lambda: [r.runif(1, 2, 1), r.rnorm(1, 0, -1)], "NaN NaN"),
    "importance": (lambda: r.summary(r.prcomp([[1, 2], [1, 2]])).importance.iloc[1:, 0], "NaN NaN"),
    "cmdscale": (lambda: r.cmdscale(r.dist([0, 0, 0]), eig=True).GOF, "NaN NaN"),
    "dist": (lambda: r.dist([np.inf, np.inf]), "NA"),
}


@pytest.mark.filterwarnings("ignore::rport.RWarning")
@pytest.mark.parametrize("name", CASES)
def test_arithmetic_gives_nan_and_missing_data_na(name):
    call, words = CASES[name]
    assert value_text(np.ravel(call())).split()[1:] == words.split()
