"""A long column's terms are rounded side by side, and give the bits of the sum taken in turn."""

import numpy as np
import pytest

import rport as r
from rport.base import _column_moments

N = 100_003
KINDS = {
    "normal": lambda rng: rng.normal(size=N),
    "negative": lambda rng: -rng.random(N),
    "decimals": lambda rng: rng.normal(3, 1, N).round(2),
    "heavy tails": lambda rng: rng.normal(size=N) * np.exp(6 * rng.normal(size=N)),
    "gaps": lambda rng: np.where(rng.random(N) < 0.002, np.nan, rng.random(N)),
    "tiny": lambda rng: rng.random(N) * 1e-145,
    "huge": lambda rng: rng.random(N) * 1e145,
    # The large terms cancel, so that every rounding shows in the mean.
    "ties": lambda rng: np.r_[1.5 * 2**63, rng.integers(-8, 9, N) / 4, -1.5 * 2**63],
    "ties near a power": lambda rng: np.r_[2.0**63, rng.integers(-8, 9, N) / 4, -(2.0**63)],
    "ties across powers": lambda rng: (
        np.r_[
            -(2.0**44), (steps := rng.normal(size=N // 2) * 2**37), rng.permutation(-steps), 2.0**44
        ]
        + rng.integers(9, size=2 * (N // 2) + 2) * 2.0**-16
    ),
}


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_a_long_column_has_the_bits_of_a_short_one(kind, columns, monkeypatch):
    rng = np.random.default_rng(1)
    x = np.array([KINDS[kind](rng) for _ in range(columns)]).T
    expected = r.scale(np.c_[x, x])
    monkeypatch.setattr(_column_moments, "_LONG", 0)
    found = r.scale(x)
    np.testing.assert_array_equal(found, expected.iloc[:, :columns])
    for name in ("scaled:center", "scaled:scale"):
        np.testing.assert_array_equal(r.attr(found, name), r.attr(expected, name)[:columns])


@pytest.mark.parametrize(("odd_one", "words"), [(0.1, "constant"), (np.inf, "infinite")])
def test_a_long_column_that_cannot_be_scaled_is_named(odd_one, words, monkeypatch):
    monkeypatch.setattr(_column_moments, "_LONG", 0)
    with pytest.warns(r.ExtraWarning, match=words):
        r.scale(np.append(np.full(N, 0.1), odd_one))
