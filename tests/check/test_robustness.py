"""`rport check --robustness`, on a stored recording."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.check import robustness
from rport.check.recording import read_recording
from tests.paths import DATA

CALLS = read_recording(DATA / "recording-v2.rds").calls
ALWAYS = "the script's seed plays no part; the same under 20 of 20 other row orders"


def texts(line, calls=CALLS):
    notes = robustness.robustness_notes(call for call in calls if call.line == line)
    return [note.text for note in notes]


def test_the_option(check):
    status, report = check("--robustness", DATA / "recording-v1.rds")
    assert status == 0
    lines = [note["line"] for note in report["notes"] if note["topic"] == "robustness"]
    assert lines == [4, 6, 6, 7]


def test_many_starts_find_one_partition():
    assert texts(9) == [
        "2 clusters: the same under 20 of 20 other seeds; the same under 20 of 20 other row orders"
    ]


def test_one_start_hangs_on_its_seed():
    x = r.scale(r.datasets.load("USArrests"))
    (call,) = (call for call in CALLS if call.line == 8)
    in_r = call.value.components()["cluster"].data
    fits = (r.kmeans(x, 5, rng=r.RNG(seed)) for seed in robustness.SEEDS)
    same = sum(np.count_nonzero(pd.crosstab(fit.cluster.array, in_r)) == 5 for fit in fits)
    assert same < 10
    assert texts(8)[0].startswith(f"5 clusters: the same under {same} of 20 other seeds;")


def test_a_tree_is_made_again_and_ties_show():
    assert texts(11) == [f"2 and 3 clusters: {ALWAYS}"]
    assert texts(13) == [
        "3 clusters: the script's seed plays no part; the same under 2 of 20 other row orders"
    ]


def test_a_square_table_of_distances_is_shuffled_both_ways():
    assert texts(14) == [f"4 clusters: {ALWAYS}"]


def test_a_long_loop(monkeypatch):
    monkeypatch.setattr(robustness, "MAX_TURNS", 2)
    last = "only its first 2 turns were tried"
    assert texts(15) == [f"2 clusters: {ALWAYS}", f"3 clusters: {ALWAYS}", last]


def test_a_tree_from_elsewhere():
    (text,) = texts(13, [call for call in CALLS if call.function != "hclust"])
    assert "its rows were not shuffled" in text


@pytest.mark.parametrize("calls", [CALLS[:1], [replace(CALLS[1], line=4, value=None)]])
def test_no_partition(calls):
    assert texts(4, calls) == ["the script makes no partition that rport reproduces"]


def test_the_generator_is_left_alone():
    r.set_seed(3)
    expected = r.runif(1)
    r.set_seed(3)
    texts(8)
    assert r.runif(1) == expected


@pytest.mark.live
def test_only_partitions_are_tried_in_whatever_order_they_list_the_rows(check, script):
    code = """tree <- as.dendrogram(hclust(dist(USArrests[1:12, ])))
        leaves <- order.dendrogram(tree)
        by_leaf <- dendextend::cutree(tree, 3, order_clusters_as_data = FALSE)
        bare <- cluster::pam(USArrests, 2, cluster.only = TRUE)
    """
    _, report = check("--robustness", script(code))
    found = [(note["line"], note["text"]) for note in report["notes"]]
    assert found == [(3, f"3 clusters: {ALWAYS}"), (4, f"2 clusters: {ALWAYS}")]
