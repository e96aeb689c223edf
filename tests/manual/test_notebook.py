"""The example notebook runs in a real kernel, and shows what it should."""

import json
import os

import nbformat
import pytest
from nbclient import NotebookClient

from tests.paths import ROOT

COMPLETING = """\
from IPython.core.completer import provisionalcompleter
def offered(text):
    with provisionalcompleter():
        return {found.text for found in get_ipython().Completer.completions(text, len(text))}
print("centers" in offered('km["cen'), "hang=" in offered("r.plot(d, han"))
print("legend_title=" in offered("r.fviz_cluster(km, x, legend_t"))
"""
ECLUST = 'fit = r.eclust(x, "pam", 2)'


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Each cell's outputs, by the cell's last line."""
    notebook = nbformat.read(ROOT / "examples" / "migrating.ipynb", 4)
    later = ["heat = r.pheatmap(x, silent=True)", "heat", "r.heatmap(x)", COMPLETING, ECLUST]
    notebook.cells += map(nbformat.v4.new_code_cell, later)
    home = str(tmp_path_factory.mktemp("ipython"))
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = NotebookClient(notebook, resources={"metadata": {"path": str(ROOT / "examples")}})
    client.execute(env=environment | {"IPYTHONDIR": home})
    return {cell.source.splitlines()[-1]: cell.get("outputs") for cell in notebook.cells}


def test_the_port_is_checked(outputs):
    assert "The port reproduces the analysis" in outputs["done.check_returncode()"][0].text


@pytest.mark.parametrize("cell", ["d", "km", "r.summary(pca)"])
def test_a_result_shows_as_a_small_page(cell, outputs):
    shown = outputs[cell][-1]
    assert "<table" in shown.data["text/html"]
    assert len(json.dumps(shown)) < 50_000


@pytest.mark.parametrize("start", ["r.pheatmap(x, clustering", "heat", "r.heatmap"])
def test_a_heat_map_shows_its_picture_once(start, outputs):
    cell = [found for line, found in outputs.items() if line.startswith(start)][-1]
    (shown,) = [output.data for output in cell if "data" in output]
    assert set(shown) == {"image/png", "text/plain"}
    assert len(shown["text/plain"]) < 200


def test_eclust_shows_its_graph(outputs):
    (shown,) = [output.data for output in outputs[ECLUST] if "data" in output]
    assert "image/png" in shown


def test_components_and_keywords_complete(outputs):
    printed = "".join(output.text for output in outputs[COMPLETING.splitlines()[-1]])
    assert printed.split() == ["True"] * 3
