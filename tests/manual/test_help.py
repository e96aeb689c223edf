"""Every public name has help that stands alone, and its examples give what they show."""

import dataclasses
import doctest
import inspect

import pytest
from matplotlib import pyplot
from numpydoc.docscrape import NumpyDocString

import rport
import rport.sklearn

PUBLIC = {name: getattr(rport, name) for name in dir(rport) if not name.startswith("_")}
PUBLIC["datasets.load"] = PUBLIC.pop("datasets").load
PUBLIC |= {f"sklearn.{name}": getattr(rport.sklearn, name) for name in rport.sklearn.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]
CLASSES = [name for name, value in PUBLIC.items() if inspect.isclass(value)]
WITH_EXAMPLES = FUNCTIONS + [name for name in CLASSES if not issubclass(PUBLIC[name], Exception)]
NEED_R = {"verify", "to_r", "from_r"}


def sections(name):
    return NumpyDocString(inspect.getdoc(PUBLIC[name]))


def described(entries):
    """The names in a section that have a description. One entry may hold several names."""
    listed = ",".join(entry.name for entry in entries if entry.desc)
    return {name.strip(" *\\") for name in listed.split(",")}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_its_parameters_and_its_result(name):
    found, signature = sections(name), inspect.signature(PUBLIC[name])
    own = signature.parameters.keys() - getattr(PUBLIC[name], "passes_on", ())
    assert own <= described(found["Parameters"])
    assert found["Returns"] or signature.return_annotation is None


@pytest.mark.parametrize("name", [x for x in CLASSES if dataclasses.is_dataclass(PUBLIC[x])])
def test_a_result_describes_its_own_fields(name):
    own = inspect.get_annotations(PUBLIC[name])
    fields = {field.name for field in dataclasses.fields(PUBLIC[name]) if field.name in own}
    public = {field for field in fields if not field.startswith("_")}
    assert public <= described(sections(name)["Attributes"])


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=pytest.mark.live) if x in NEED_R else x for x in WITH_EXAMPLES]
)
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    outcome = runner.run(examples)
    pyplot.close("all")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("name", FUNCTIONS + CLASSES)
def test_the_source_can_be_read(name):
    assert f" {PUBLIC[name].__name__}" in inspect.getsource(PUBLIC[name])
