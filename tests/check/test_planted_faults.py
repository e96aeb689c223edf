"""Faults that a lenient check would pass: slips, wide excuses, wide bounds and missing parts."""

import copy
from dataclasses import replace

import numpy as np
import pytest

import rport as r
from rport._core import allow, registry
from rport._core.dispatch import generic
from rport._core.errors import R_FAILS, WHOLE_RESULT, depart
from rport._core.result import Result, result
from rport.check.bounds import Rules
from rport.check.compare_values import compare
from rport.check.functions import find_function
from rport.check.match_axes import match_axes
from rport.check.recording import Argument, RecordedCall
from rport.check.replay import replay_call
from rport.io.encode import encode
from rport.io.values import RValue, named_list

X = r.datasets.load("USArrests")


def judged(function, in_r=None, error=None, **arguments):
    given = [Argument(name, name, encode(value)) for name, value in arguments.items()]
    value = None if error else encode(in_r)
    return replay_call(RecordedCall(function, given, value=value, error=error), {}).comparison


# ---- Errors ----


def test_only_a_deliberate_error_agrees(monkeypatch):
    failing = {"error": "too many centres", "x": X, "centers": 99}
    assert judged("kmeans", **failing).verdict == "both fail"
    assert judged("kmeans", error="no centres", x=X).verdict == "both fail"
    for slip in (lambda *_, **__: None + 1, lambda *_, **__: np.ones(2) + np.ones(3)):
        monkeypatch.setattr(r, "kmeans", slip)
        found = judged("kmeans", **failing)
        assert (found.verdict, found.detail[:16]) == ("different", "rport broke down")


def test_a_slip_inside_rport_is_not_deliberate(monkeypatch):
    monkeypatch.setattr("rport.stats.kmeans.read_matrix", None)
    assert "broke down" in judged("kmeans", error="too many", x=X, centers=99).detail


# ---- Departures ----


@pytest.mark.parametrize(
    ("excused", "changed", "verdict"),
    [
        ("height", [], "identical"),
        ("height", ["height"], "refused on purpose"),
        ("height", ["order"], "different"),
        ("height", ["height", "order"], "different"),
        (R_FAILS, ["height"], "different"),
        (WHOLE_RESULT, ["height", "order"], "refused on purpose"),
    ],
)
def test_a_departure_excuses_its_own_components(monkeypatch, excused, changed, verdict):
    d, hclust = r.dist(X), r.hclust
    in_r = hclust(d)
    for name in changed:
        in_r[name] = in_r[name][::-1]
    monkeypatch.setattr(r, "hclust", lambda d: depart("R is wrong", excused) or hclust(d))
    assert judged("hclust", in_r, d=d).verdict == verdict
    on_failure = "refused on purpose" if excused == R_FAILS else "different"
    assert judged("hclust", error="R stops", d=d).verdict == on_failure


# ---- Bounds ----


@pytest.fixture
def lopsided():
    """A table with one column in units that dwarf the others."""
    return X.assign(Murder=X["Murder"] * 1e12 / X["Murder"].std())


def test_small_deviations_beside_a_huge_one(lopsided):
    in_r = r.prcomp(lopsided)
    in_r.sdev = np.array([in_r.sdev[0], 50, 20, 0])
    assert judged("prcomp", in_r, x=lopsided).detail.startswith("sdev[2]: rport has")


def test_small_scores_beside_huge_ones(lopsided):
    in_r = r.prcomp(lopsided)
    in_r.x["PC3"] = in_r.x["PC3"].to_numpy()[::-1]
    assert '"PC3"]: rport has' in judged("prcomp", in_r, x=lopsided).detail


def test_what_is_too_small_to_judge_is_named(lopsided):
    in_r = r.prcomp(lopsided)
    in_r.sdev = in_r.sdev + np.array([0, 0, 0, 0.05])
    found = judged("prcomp", in_r, x=lopsided)
    assert (found.agrees, found.unjudged) == (True, ("too small to judge: sdev[4]",))
    assert "too small to judge" in repr(found)


@pytest.mark.parametrize("component", ["sdev", "rotation", "x", "center"])
def test_an_ordinary_pca_is_held_to_eleven_digits(component):
    in_r = r.prcomp(X, scale=True)
    in_r[component] = in_r[component] * (1 + 1e-11)
    assert judged("prcomp", in_r, x=X, scale=True).detail.startswith(f"{component}[")


def test_the_points_of_cmdscale_without_their_eigenvalues():
    d = r.dist(X)
    points = r.cmdscale(d)
    assert judged("cmdscale", points * [1, -1], d=d).verdict == "equal up to sign"
    assert judged("cmdscale", points * (1 + 1e-11), d=d).verdict == "different"


def test_a_methods_bound_is_its_own():
    fit = r.prcomp(X)
    scores = r.predict(fit, X)
    assert judged("predict", scores * (1 + 1e-15), object=fit, newdata=X).agrees
    assert not judged("predict", scores * (1 + 1e-12), object=fit, newdata=X).agrees


def test_both_vectors_of_a_singular_value_turn_together():
    left, values, right = np.linalg.svd(X.to_numpy(), full_matrices=False)
    axes = allow.Axes(values="d", vectors=("v", "u"))
    theirs = encode({"d": values, "u": left, "v": right.T})
    for sign, agrees in ((-1, True), (1, False)):
        ours = encode({"d": values, "u": sign * left, "v": -right.T})
        match = match_axes(axes, ours, theirs, theirs)
        assert compare(match.ours, theirs, Rules(tuple(match.bounds))).agrees is agrees


# ---- What was not stored ----


def test_nothing_does_not_match_rs_plot():
    fit = r.hcut(X, 3)
    plot = RValue("other", ["ggplot"])

    def with_part(part):
        value = encode(fit)
        return replace(value, data=[*value.data[:-1], part])

    assert "rport has none" in compare(with_part(encode(None)), with_part(plot)).detail
    assert compare(with_part(encode(1)), with_part(plot)).verdict == "not covered"
    found = compare(with_part(copy.copy(plot)), with_part(plot))
    assert (found.agrees, found.unjudged) == (True, (f"not compared: {fit.keys()[-1]}",))


def test_only_a_copy_of_an_arguments_attribute_is_passed_over():
    given, in_r = encode(r.dist(X)), encode(r.as_dist(r.dist(X)))
    given.attributes["maxdist"] = in_r.attributes["maxdist"] = encode(1.0)
    assert judged("as.dist", in_r, m=given).agrees
    in_r.attributes["maxdist"] = encode(2.0)
    assert "maxdist" in judged("as.dist", in_r, m=given).detail


# ---- A new function needs only its declaration ----


def test_a_new_class_and_a_second_package(monkeypatch):
    monkeypatch.setattr(registry, "_functions", dict(registry.r_functions()))
    monkeypatch.setattr(registry, "_classes", list(registry.result_classes()))

    @result
    class Widths(Result):
        r_class = ("test widths",)
        r_allows = (allow.sums("mean"),)
        mean: float
        most: float

    @registry.r_function("another", "cutree")
    @generic
    def describe(x): ...

    describe.register(Widths)(lambda x: x)
    assert find_function("cutree", "another").recorded_classes == ("test widths",)
    assert find_function("cutree").package == "stats"
    assert "test widths" in find_function("print").recorded_classes
    assert r.assert_same(Widths(1 + 1e-15, 2.0), Widths(1.0, 2.0))
    with pytest.raises(AssertionError, match="most"):
        r.assert_same(Widths(1.0, 2 + 1e-15), Widths(1.0, 2.0))
    assert not compare(named_list({"mean": encode(1 + 1e-15)}), named_list({"mean": encode(1.0)}))
