import copy
import dataclasses
import pickle
import re

import pytest

import rport as r
from rport._core.registry import result_classes
from rport._core.result import Result
from rport.base.structure import str_text
from tests.paths import ROOT


@pytest.fixture
def fit():
    fit = r.kmeans([1.0, 2, 10, 11], [1.0, 10])
    fit["cluster.means"] = [1.5, 10.5]
    fit.note = "synthetic"
    return fit


@pytest.mark.parametrize(
    "clone",
    [copy.copy, copy.deepcopy, dataclasses.replace, lambda fit: pickle.loads(pickle.dumps(fit))],
)
def test_added_components_are_kept_in_order(fit, clone):
    other = clone(fit)
    assert r.names(other)[-3:] == ["ifault", "cluster.means", "note"]
    assert other.cluster_means == other["cluster.means"] == [1.5, 10.5]
    assert '"cluster.means"' in repr(other)
    assert ' $ note         : chr "synthetic"' in str_text(other).splitlines()
    other.note = "changed"
    del other["cluster.means"]
    assert fit.added_components() == {"cluster.means": [1.5, 10.5], "note": "synthetic"}


def test_a_component_may_have_the_name_of_a_method(fit):
    fit["keys"] = 3
    assert fit.keys()[-1] == "keys"
    assert fit["keys"] == 3


def test_rs_order_of_components_can_be_set(fit):
    fit.set_key_order(["note", "size"])
    assert fit.keys()[:3] == ["note", "size", "cluster"]


def test_an_absent_component_is_named(fit):
    with pytest.raises(KeyError, match="no component 'centres': there are cluster, centers"):
        fit["centres"]
    with pytest.raises(AttributeError, match="centres"):
        _ = fit.centres
    with pytest.raises(KeyError, match="not an added component"):
        del fit["centers"]


def test_the_version_is_the_latest_in_the_changelog():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert r.__version__ == re.findall(r"^## (\d[\d.]*)", changelog, re.MULTILINE)[0]


def test_every_result_class_has_a_print_out():
    results = [cls for cls in result_classes() if issubclass(cls, Result)]
    assert [cls for cls in results if cls._text is Result._text] == []
