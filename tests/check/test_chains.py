"""A replay says when a tree or a partition hangs on an earlier result's last bits."""

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.check.findings import checked
from rport.check.recording import Argument, RecordedCall, Recording
from rport.check.replay import replay
from rport.check.report.wording import last_line
from rport.io.encode import encode

# A grid, on which nearly every distance is tied with another.
GRID = np.array([(3.0 * i, 2.0 * j) for i in range(5) for j in range(4)])
SCATTER = np.random.default_rng(1).normal(size=GRID.shape) * [3, 1]


def recording(x, change, columns=slice(None)):
    """A recording of an R whose PCA scores are ours after `change`, and are then clustered."""
    fit = r.prcomp(x)
    change(fit)
    scores = fit.x.iloc[:, columns]
    d = r.dist(scores)
    tree = r.hclust(d)
    values = [encode(value) for value in (fit, d, tree, r.cutree(tree, 7))]
    given = [
        [Argument("x", "x", encode(x))],
        [Argument("x", "fit$x", encode(pd.DataFrame(scores.to_numpy())))],
        [Argument("d", "d", values[1])],
        [Argument("tree", "tree", values[2]), Argument("k", "7", encode(7))],
    ]
    steps = zip(("prcomp", "dist", "hclust", "cutree"), given, values, strict=True)
    calls = [
        RecordedCall(name, arguments, line=line, value=value)
        for line, (name, arguments, value) in enumerate(steps, 1)
    ]
    return Recording({}, "", calls)


def script(*given):
    rows = list(replay(recording(*given)))
    assert all(row.comparison.agrees for row in rows)
    return rows


def last_bits(fit):
    fit.x += np.random.default_rng(0).integers(-4, 5, fit.x.shape) * 1e-15


def mirror(fit):
    fit.x, fit.rotation = -fit.x, -fit.rotation


@pytest.mark.parametrize("columns", [slice(None), slice(1)])
def test_a_tie_that_rounding_decides(columns):
    rows = script(GRID, last_bits, columns)
    assert [row.fragile for row in rows] == [False, False, True, True]
    assert "`prcomp` on line 1, which is only equal within rounding" in rows[1].notes[0]
    assert rows[2].notes[0].endswith("the tree changes")
    assert "the partition changes: rport's sizes are" in rows[3].notes[0]


@pytest.mark.parametrize(("x", "status"), [(GRID, 3), (SCATTER, 0)])
def test_a_result_that_hangs_on_rounding_is_status_3(x, status):
    report = checked(recording(x, last_bits), "run.rds")
    assert report.status == status
    assert ("rounding may change 2 results" in last_line(report)) == bool(status)


def test_rounding_that_decides_nothing():
    rows = script(SCATTER, last_bits)
    assert not any(row.fragile for row in rows)
    assert rows[3].notes[0].endswith("the clusters stay the same")


def test_a_chain_ends_where_the_numbers_are_rs_again():
    rows = script(GRID, mirror)
    assert "only equal up to sign" in rows[1].notes[0]
    assert [row.notes for row in rows[2:]] == [(), ()]


def test_identical_results_start_no_chain():
    assert not any(row.notes for row in script(GRID, lambda fit: None))
