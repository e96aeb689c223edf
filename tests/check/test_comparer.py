"""The comparer can fail, and calls each kind of difference by its name."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.check.recording import Argument, RecordedCall, read_recording
from rport.check.replay import replay_call
from rport.check.verdicts import Verdict
from rport.io.encode import encode
from rport.io.values import NULL, RValue, strings


@pytest.fixture
def calls(data):
    """R's last successful call of each function, and its two odd calls of kmeans."""
    recorded = read_recording(data / "recording-v1.rds").calls
    return {
        "failed" if each.error else "warned" if each.warnings else each.function: each
        for each in recorded
    }


def judged(call, platform="x86_64-pc-linux-gnu"):
    return replay_call(call, {"platform": platform}).comparison


def assert_different(call, words):
    found = judged(call)
    assert found.verdict is Verdict.DIFFERENT
    assert words in found.detail


def flip_bit(value, at):
    value.data.view(np.int64)[at] ^= 1


def test_untouched_calls_agree(calls):
    assert len(calls) == 9
    assert all(judged(call) for call in calls.values())


@pytest.mark.parametrize(
    ("function", "component", "place"),
    [
        ("scale", None, 'value["Alaska", "Murder"]'),
        ("dist", None, "value[2]"),
        ("hclust", "height", "height[2]"),
        ("kmeans", "centers", 'centers["2", "Murder"]'),
        ("kmeans", "withinss", "withinss[2]"),
        ("prcomp", "center", 'center["Assault"]'),
    ],
)
def test_a_flipped_bit(calls, function, component, place):
    value = calls[function].value
    flip_bit(value.components()[component] if component else value, 1)
    assert_different(calls[function], f"{place}: rport has")


def test_a_flipped_bit_in_an_attribute(calls):
    flip_bit(calls["scale"].value.attribute("scaled:scale"), 0)
    assert_different(calls["scale"], "scaled:scale")


def test_another_cpu_may_round_otherwise(calls):
    flip_bit(calls["dist"].value, 1)
    assert judged(calls["dist"], "aarch64-apple-darwin20").verdict is Verdict.ROUNDING
    calls["dist"].value.data[1] += 1e-13
    assert judged(calls["dist"], "aarch64-apple-darwin20").verdict is Verdict.DIFFERENT


def test_swapped_labels(calls):
    labels = calls["kmeans"].value.components()["cluster"].data
    labels[:] = np.array([0, 2, 1, 3])[labels]
    assert_different(calls["kmeans"], "cluster[")


def test_a_lost_name(calls):
    tree = calls["cutree"].arguments[0].value
    tree.data[tree.names.index("labels")] = NULL
    assert_different(calls["cutree"], "names(value): rport has none")


def test_a_name_too_many(calls):
    del calls["cutree"].value.attributes["names"]
    assert_different(calls["cutree"], "R has none")


def test_a_changed_name(calls):
    calls["scale"].value.attribute("dimnames").data[0].data[2] = "Arizona "
    assert_different(calls["scale"], "rownames(value)[3]")


def test_a_lost_component_and_another_class(calls):
    calls["kmeans"].value.attributes["class"] = strings(["kmeans", "other"])
    assert_different(calls["kmeans"], "class(value)")
    calls["hclust"].value.names[-1] = "metric"
    assert_different(calls["hclust"], "names(value)")


def test_na_for_a_number(calls):
    calls["dist"].value.data[3] = np.nan
    assert_different(calls["dist"], "R has NA")


def test_a_missing_warning(calls):
    assert_different(replace(calls["kmeans"], warnings=["did not converge"]), "rport is silent")


def test_a_warning_too_many(calls):
    assert_different(replace(calls["warned"], warnings=[]), "R is silent")


def test_an_error_on_one_side(calls):
    assert_different(replace(calls["kmeans"], value=None, error="no"), "but R fails")
    assert_different(replace(calls["failed"], value=NULL, error=None), "but rport fails")


def test_the_generator_left_elsewhere(calls):
    assert_different(replace(calls["kmeans"], after=calls["kmeans"].before), "generator")


@pytest.mark.parametrize("function", ["kmeans", "hclust", "dist", "prcomp", "print"])
def test_one_more_space_in_the_text(calls, function):
    call = calls[function]
    assert_different(replace(call, printed=call.printed.replace(" ", "  ", 1)), "print-out")


def test_replay_leaves_the_generator_and_options_alone(calls):
    r.set_seed(5)
    with r.options(digits=3, width=40):
        assert judged(calls["kmeans"])
        assert (r.options().digits, r.options().width) == (3, 40)
    assert r.runif(1) == r.runif(1, rng=r.RNG(5))


# ---- Principal components ----


def with_spectrum(values, n=30, p=None, **arguments):
    rng = np.random.default_rng(0)
    left = np.linalg.qr(rng.normal(size=(n, len(values))))[0]
    right = np.linalg.qr(rng.normal(size=(p or len(values), len(values))))[0]
    return r.prcomp(left * values @ right.T, center=False, **arguments)


def turned(fit, i, j, angle, parts=("rotation", "x")):
    turn = np.eye(fit.rotation.shape[1])
    turn[[i, i, j, j], [i, j, i, j]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    other = copy.deepcopy(fit)
    for part in parts:
        other[part].iloc[:] = fit[part].to_numpy() @ turn
    return other


def test_rounding_has_a_bound():
    fit = with_spectrum([5, 3, 2, 1])
    assert r.assert_same(fit, fit).verdict is Verdict.IDENTICAL
    assert r.assert_same(turned(fit, 0, 1, 1e-14), fit).verdict is Verdict.ROUNDING
    with pytest.raises(AssertionError, match="rotation"):
        r.assert_same(turned(fit, 0, 1, 1e-12), fit)


def test_a_sign_is_reported_and_must_reach_the_scores():
    fit = with_spectrum([5, 3, 2, 1])
    found = r.assert_same(turned(fit, 1, 2, np.pi), fit)
    assert (found.verdict, found.detail) == (Verdict.SIGN, "opposite sign: PC2, PC3")
    with pytest.raises(AssertionError, match=r"x\["):
        r.assert_same(turned(fit, 1, 2, np.pi, ["rotation"]), fit)


def test_only_tied_components_may_turn():
    fit = with_spectrum([5, 2, 2, 1])
    found = r.assert_same(turned(fit, 1, 2, 0.7), fit)
    assert (found.verdict, found.detail) == (Verdict.BASIS, "null or tied: PC2, PC3")
    nearly = with_spectrum([5, 2, 2 - 1e-6, 1])
    for ours, theirs in [
        (turned(fit, 2, 3, 0.7), fit),
        (turned(fit, 1, 2, 0.7, ["rotation"]), fit),
        (turned(nearly, 1, 2, 0.7), nearly),
    ]:
        with pytest.raises(AssertionError):
            r.assert_same(ours, theirs)


def test_a_tie_across_the_cut():
    fit = with_spectrum([5, 2, 2, 1])
    ours, theirs = turned(fit, 1, 2, 0.7), copy.deepcopy(fit)
    for each in (ours, theirs):
        each.rotation, each.x = each.rotation.iloc[:, :2], each.x.iloc[:, :2]
    assert r.assert_same(ours, theirs).verdict is Verdict.BASIS


def test_a_null_component_must_be_a_unit_vector_in_the_null_space():
    fit = with_spectrum([5, 3, 0], n=3, p=6)
    other = copy.deepcopy(fit)
    null = np.linalg.svd(fit.rotation.to_numpy())[0][:, -1]
    other.rotation["PC3"] = null
    assert r.assert_same(other, fit).verdict is Verdict.BASIS
    for wrong in (2 * null, 0 * null, fit.rotation["PC1"]):
        other.rotation["PC3"] = wrong
        with pytest.raises(AssertionError, match="PC3"):
            r.assert_same(other, fit)


def test_the_axes_of_cmdscale():
    fit = r.cmdscale(r.dist([[0, 0, 0], [1, 0, 5], [0, 1, 2], [3, 1, 1]]), eig=True)
    other = copy.deepcopy(fit)
    other.points = -other.points
    assert r.assert_same(other, fit).verdict is Verdict.SIGN
    other.points.iloc[:] = other.points.to_numpy()[:, ::-1]
    with pytest.raises(AssertionError, match="points"):
        r.assert_same(other, fit)


# ---- assert_same on plain values ----


def test_types_that_python_chooses_do_not_count():
    assert r.assert_same([1, 2, None], np.array([1.0, 2.0, np.nan]))
    table = pd.DataFrame({"a": [1.5, 2], "b": [3, 4]}, index=["p", "q"])
    assert r.assert_same(table, r.as_matrix(table))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([1, 2], [1, 2, 3]),
        ([1, 2], ["1", "2"]),
        ([1, 0], [True, False]),
        (np.inf, -np.inf),
        (0.1 + 0.2, 0.3),
        (np.zeros((2, 3)), np.zeros((3, 2))),
        (pd.Series([1], ["a"]), pd.Series([1], ["b"])),
        (pd.DataFrame({"a": [1]}, index=["p"]), pd.DataFrame({"a": [1]})),
        ({"a": 1}, {"a": 1, "b": None}),
        (None, 0),
    ],
)
def test_unlike_values(ours, theirs):
    for pair in ((ours, theirs), (theirs, ours)):
        with pytest.raises(AssertionError, match="rport has"):
            r.assert_same(*pair)


# ---- Agreement needs something to agree on ----

UNEVALUATED = RValue("other", ["unevaluated"])


def given(call, **values):
    kept = [each for each in call.arguments if each.name not in values]
    added = [Argument(name, name, encode(each)) for name, each in values.items()]
    return replace(call, arguments=added + kept if "x" in values else kept + added)


def test_two_failures_show_both_messages(calls):
    found = judged(calls["failed"])
    assert (found.verdict, found.agrees) == ("both fail", True)
    assert f"R: {calls['failed'].error}\nrport: `" in found.detail


@pytest.mark.parametrize(
    ("function", "name"), [("kmeans", "x"), ("kmeans", "centers"), ("cutree", "k")]
)
def test_a_failure_for_want_of_an_argument_is_not_rs_failure(calls, function, name):
    call = replace(given(calls[function], **{name: UNEVALUATED}), value=None, error="other cause")
    found = judged(call)
    assert found.verdict is Verdict.NOT_COVERED
    assert f"`{name}`" in found.detail


def test_a_call_left_at_rs_warning(calls):
    left = replace(calls["warned"], value=None, printed=None)
    assert "both warn" in judged(left).detail
    assert judged(given(left, centers=0)).verdict is Verdict.NOT_COVERED
    silent = replace(calls["kmeans"], value=None, printed=None)
    assert judged(silent).verdict is Verdict.NOT_COVERED


def test_only_a_packages_deprecation_is_passed_over(calls):
    notice = "`aes_string()` was deprecated in ggplot2 3.0.0."
    assert judged(replace(calls["kmeans"], warnings=[notice]))
    assert_different(replace(calls["kmeans"], warnings=["column 'deprecated' is odd"]), "silent")


def test_a_departure_from_rs_failure_excuses_no_other_answer():
    arguments = [Argument("x", "x", encode(np.eye(3))), Argument("k", "1", encode(1))]
    assert judged(RecordedCall("hcut", arguments, error="k")).verdict is Verdict.REFUSED
    assert_different(RecordedCall("hcut", arguments, value=encode(0)), "R has 1 of type")


def test_rs_own_arguments_leave_no_room_for_earlier_rounding():
    d = r.dist(r.datasets.load("USArrests"), "minkowski", p=3)
    call = RecordedCall("hclust", [Argument("d", "d", encode(d))], value=encode(r.hclust(d)))
    flip_bit(call.value.components()["height"], 1)
    assert_different(call, "height[2]")
    fit = with_spectrum([3, 2, 1])
    flipped = r.summary(replace(fit, x=-fit.x, rotation=-fit.rotation))
    call = RecordedCall("summary", [Argument("object", "x", encode(fit))], value=encode(flipped))
    assert_different(call, "rotation[")


@pytest.mark.parametrize(("columns", "verdict"), [(2, Verdict.DIFFERENT), (3, Verdict.SIGN)])
def test_only_components_may_be_mirrored_and_a_theme_hides_nothing(columns, verdict):
    x = r.datasets.load("USArrests").iloc[:, :columns]
    fit = r.hcut(x, 2)
    points = r.fviz_cluster(fit).data
    arguments = [Argument("object", "fit", encode(fit))]
    arguments.append(Argument("ggtheme", "theme_bw()", RValue("other", ["theme"])))
    value = encode({"data": points.assign(name=points["label"], x=-points["x"])})
    assert judged(RecordedCall("fviz_cluster", arguments, value=value)).verdict is verdict
    empty = RecordedCall("fviz_cluster", arguments, value=encode({"data": None}))
    assert judged(empty).verdict is Verdict.NOT_COVERED


def test_a_data_frame_has_not_the_scaling_of_a_matrix():
    x = r.scale(r.datasets.load("USArrests"))
    with pytest.raises(AssertionError, match="scaled:center"):
        r.assert_same(pd.DataFrame(x.to_numpy(), x.index, x.columns), x)


def test_a_plot_or_function_outside_a_result_is_neither_compared_nor_saved(tmp_path):
    for each in (len, r.fviz_eig(with_spectrum([2, 1]))):
        with pytest.raises(TypeError, match="no counterpart"):
            r.assert_same({"a": each}, {"a": None})
        with pytest.raises(TypeError, match="no counterpart"):
            r.saveRDS({"a": each}, tmp_path / "lost.rds")


def test_a_result_with_a_plot_comes_back_the_same(tmp_path):
    fit = r.eclust(r.datasets.load("USArrests"), "kmeans", k=2)
    r.saveRDS(fit, tmp_path / "fit.rds")
    assert r.assert_same(r.readRDS(tmp_path / "fit.rds"), fit)


def test_a_biplot_must_keep_the_signs_that_it_is_given():
    fit = with_spectrum([3, 2, 1])
    points = r.fviz_pca_biplot(fit).data
    value = encode({"data": points.assign(name=points["label"], x=-points["x"])})
    call = RecordedCall("fviz_pca_biplot", [Argument("X", "fit", encode(fit))], value=value)
    assert_different(call, "x[1]")
