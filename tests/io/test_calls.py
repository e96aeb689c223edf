"""A call is text to its user, and code to R."""

import pickle
import pickletools

import pytest

import rport as r
from rport._core.language import deparse
from rport._core.parsing import parse

TEXTS = [
    'hclust(d = dist(x[, 1:4])^2, method = "a\\"b")',
    "f(x = fit$x[[2L]], y = -1e-08, stats::g(NULL, TRUE, NA), `a b` = (1 - y)/2)",
    "prcomp(formula = ~. - Species, data = x %in% y)",
    "apply(x, 2, function(v, k = 2) v/max(v))",
]


@pytest.mark.parametrize("text", TEXTS)
def test_calls_survive_as_code(text, there_and_back):
    assert deparse(parse(text)) == text
    assert there_and_back(r.RCall(text)) == text


def test_python_in_a_call_becomes_a_name(there_and_back):
    x = r.datasets.load("USArrests")
    tree = r.hclust(r.dist(x[:10]), "single")
    assert tree.call.arguments == [("d", "dist(x[:10])"), ("method", '"single"')]
    assert there_and_back(tree).call == 'hclust(d = dist(`x[:10]`), method = "single")'
    assert deparse(parse("hclust(" * 5000)) == "hclust(...)"


def test_a_function_in_a_call(containers, there_and_back):
    # R's deparse, on one line.
    expected = (
        "hclust(d = dist(apply(whole[-3, ], 2, function(x, k = 2) if (k > 1) x/max(x) else { x })))"
    )
    tree = containers["applied"]
    assert tree.call == expected
    assert there_and_back(pickle.loads(pickle.dumps(tree))).call == expected


def test_a_pickled_call_names_no_inner_module(containers):
    stored = pickle.dumps(containers["applied"].call)
    texts = [str(argument) for _, argument, _ in pickletools.genops(stored)]
    assert [text for text in texts if text.startswith("rport")] == ["rport:RCall"]
