"""Ports that reproduce the analysis pass, however they are written."""

import json
import sys

import pytest

from rport.check.report.as_text import as_text
from tests.check.port.ports import ON_RPORT, ON_SCIPY, changed
from tests.paths import FIXTURES, ROOT

REWRITES = {
    "as it is": ("import numpy", "import numpy"),
    "imported by name": ("d = r.dist(x)", "from rport import dist\nd = dist(x)"),
    "abbreviated": ('"spearman"', '"sp"'),
    "a new index": ("dropna()", "dropna().reset_index(drop=True)"),
    "other last bits": (
        "x = r.scale(measures)",
        "x = (measures - measures.mean()) / measures.std()",
    ),
    "more iterations": ("5, nstart=2", "5, iter_max=100, nstart=2"),
    "a step taken twice": ("km.cluster, d)", "km.cluster, r.dist(x))"),
    "another order": (
        "x = r.scale(measures)",
        'r.cor(measures, method="spearman")\nx = r.scale(measures)',
    ),
    "an extra step": ("groups = ", "r.cophenetic(tree)\ngroups = "),
    "in a function": (
        "km = r.kmeans(x, 5, nstart=2)",
        "def fit(k):\n    return r.kmeans(x, k, nstart=2)\nkm = fit(5)",
    ),
    "changed afterwards": ("ranks = ", "first = r.scale(measures)\nfirst.iloc[0] = 0\nranks = "),
    "ending by exit": ('method="spearman")', 'method="spearman")\nraise SystemExit(0)'),
}


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_right_port_passes(rewrite, report_on_port):
    report = report_on_port(changed(ON_RPORT, *REWRITES[rewrite])[0])
    assert report.status == 0, as_text(report)


def test_a_port_on_scipy_is_judged_by_its_variables(report_on_port):
    port, _ = changed(ON_SCIPY, "agreement = pd", "agreement = pd")
    report = report_on_port(port)
    assert report.status == 0, as_text(report)
    verdicts = {row.call: row.comparison.verdict for row in report.rows}
    assert verdicts["x"] == verdicts["tree"] == "equal within rounding"
    assert verdicts["scores"] == "equal up to sign"
    assert verdicts["groups"] == verdicts["agreement"] == "equal up to numbering"


def test_the_port_sees_its_own_calls(report_on_port, capsys):
    report_on_port(ON_RPORT + "print(tree.call)\nprint(agreement.index.name)\n")
    assert capsys.readouterr().out == 'hclust(d = d, method = "ward.D2")\ngroups\n'


def test_the_command_runs_the_port_as_python_would(command, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (tmp_path / "settings.py").write_text("LINKAGE = 'ward.D2'\n")
    port, _ = changed(ON_RPORT, '"ward.D2"', "__import__('settings').LINKAGE")
    port += "import sys\nassert __name__ == '__main__' and sys.argv[1:] == ['one']\n"
    (tmp_path / "port.py").write_text(port)
    page, junit = tmp_path / "page.html", tmp_path / "junit.xml"
    given = (FIXTURES / "segments.rds", tmp_path / "port.py", "one")
    result = command("compare", "--json", "--html", page, "--junit", junit, *given)
    assert result.exit_code == json.loads(result.stdout)["status"] == 0, result.output
    assert "The port reproduces the analysis" in page.read_text("utf-8")
    assert 'failures="0"' in junit.read_text("utf-8")
    assert "settings" not in sys.modules


def test_sides_in_the_wrong_order_are_refused(command, tmp_path):
    (tmp_path / "port.py").write_text("")
    result = command("compare", tmp_path / "port.py", FIXTURES / "segments.rds")
    assert result.exit_code == 2
    assert "R's side comes first" in result.output


@pytest.mark.parametrize("name", ["iris", "nci60"])
def test_a_tutorials_port_passes(name, command, tmp_path):
    port = ROOT / "scripts" / "tutorials" / f"{name}.py"
    result = command("compare", "-q", FIXTURES / f"tutorial_{name}.rds", port, tmp_path)
    assert result.exit_code == 0, result.output


TIED = """\
x <- scale(cbind(a = c(1, 2, 3, 4, 21, 22, 23, 24), b = c(1, 2, 3, 4, 1, 2, 3, 4)))
tree <- hclust(dist(x), "single")
groups <- cutree(tree, 2)
"""


@pytest.mark.live
def test_last_bits_that_change_a_tree_but_not_its_clusters(command, tmp_path):
    (tmp_path / "a.R").write_text(TIED)
    (tmp_path / "a.py").write_text(
        "import numpy as np, rport as r\n"
        "x = r.scale(np.array([[1, 2, 3, 4, 21, 22, 23, 24], [1, 2, 3, 4] * 2]).T)\n"
        "x = x * (1 + 1e-14 * np.array([[0, 3, -2, 0, 0, 0, 0, -4]]).T)\n"
        "tree = r.hclust(r.dist(x), 'single')\n"
        "groups = r.cutree(tree, 2)\n"
    )
    result = command("compare", tmp_path / "a.R", tmp_path / "a.py")
    assert result.exit_code == 0, result.output
    assert "a tie falls otherwise, but the clusters are R's" in result.output


@pytest.mark.live
def test_an_unseeded_analysis_is_not_blamed_on_the_port(command, tmp_path):
    (tmp_path / "a.R").write_text("x <- scale(USArrests)\ny <- runif(9)\ns <- sd(y)\n")
    (tmp_path / "a.py").write_text(
        "import rport as r\nx = r.scale(r.datasets.load('USArrests'))\n"
        "y = r.runif(9)\ns = r.sd(y)\n"
    )
    result = command("compare", tmp_path / "a.R", tmp_path / "a.py")
    assert result.exit_code == 3, result.output
    assert "R sets no seed" in result.output
