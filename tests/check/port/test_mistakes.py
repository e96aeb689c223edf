"""Each planted porting mistake is the first difference, at its own line and with its cause."""

import pytest

from rport.check.report.as_text import as_text
from tests.check.port.ports import ON_RPORT, ON_SCIPY, changed

COLUMNS = '"age", "income", "visits", "spend"'
MISTAKES = {
    "None read as missing": ("keep_default_na=False, ", "", "rows, and R's has 117"),
    "missing values filled": ("dropna()", "fillna(0)", "has 120 rows, and R's has 117"),
    "rows sorted": ("dropna()", 'dropna().sort_values("age")', "other values"),
    "a column left out": (COLUMNS, '"age", "income", "visits"', "only R has spend"),
    "columns swapped": (COLUMNS, '"income", "age", "visits", "spend"', "in another order"),
    "another unit": ('"spend"]]', '"spend"]] / 1000', "0.001 times R's"),
    "divisor n": (
        "r.scale(measures)",
        "(measures - measures.mean()) / measures.std(ddof=0)",
        "1.0043 times",
    ),
    "scaling left out": ("x = r.scale(measures)", "x = measures", "`x` has other values"),
    "not centred": (
        "r.scale(measures)",
        "r.scale(measures, center=False)",
        "`center` is False, and R's is True",
    ),
    "single precision": (
        "r.scale(measures)",
        'r.scale(measures).astype("float32")',
        "`x` has other values",
    ),
    "a default kept": ("measures, scale=True", "measures", "`scale` is False, and R's is True"),
    "counted from 1": ("iloc[:, :2]", "iloc[:, 1:3]", "`scores`"),
    "transposed": ("r.cor(measures,", "r.cor(measures.T,", "transpose"),
    "another metric": (
        "r.dist(x)",
        'r.dist(x, "manhattan")',
        "`method` is manhattan, and R's is euclidean",
    ),
    "squared distances": ("hclust(d,", "hclust(d**2,", "`d` has other values"),
    "Ward's namesake": ('"ward.D2"', '"ward.D"', "`method` is ward.D, and R's is ward.D2"),
    "a height for a count": ("k=4", "h=4", "`k` is None, and R's is 4"),
    "another seed": ("set_seed(7)", "set_seed(8)", "the generator is in another state"),
    "numpy's seed": ("r.set_seed(7)", "np.random.seed(7)", "sets no seed"),
    "the old sampler": ("set_seed(7)", 'set_seed(7, "Rounding")', "samplers"),
    "a short range": ("range(2, 6)", "range(2, 5)", "`wss` has 3 values, and R's has 4"),
    "an extra draw": (
        "km = r.kmeans",
        "r.runif(30); km = r.kmeans",
        "the generator is in another state",
    ),
    "another algorithm": (
        "5, nstart=2",
        '5, 99, 2, "Lloyd"',
        "`algorithm` is Lloyd, and R's is Hartigan-Wong",
    ),
    "the other partition": ("silhouette(km.cluster", "silhouette(groups", "`x` has other values"),
    "median for mean": (
        "groupby(km.cluster).mean",
        "groupby(km.cluster).median",
        "`typical_spend`",
    ),
    "margins swapped": ("table(groups, km.cluster)", "table(km.cluster, groups)", "`argument 1`"),
    "another function": (
        'r.pam(x, 3, metric="manhattan")',
        "r.hcut(x, 3)",
        "a result of hclust, and R's of pam",
    ),
}


@pytest.mark.filterwarnings("ignore::rport.RWarning")
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_traced_to_its_line(mistake, report_on_port):
    old, new, cause = MISTAKES[mistake]
    port, line = changed(ON_RPORT, old, new)
    report = report_on_port(port)
    assert report.status == 1, as_text(report)
    finding = report.finding
    assert cause in finding.comparison.detail, as_text(report)
    explanation = " ".join([finding.comparison.detail, *finding.notes])
    assert finding.python_place.line == line or f"line {line}" in explanation, as_text(report)
    # All that differs later is folded under it.
    assert [row for row in report.rows if row.comparison.verdict == "different"] == [finding]


@pytest.mark.parametrize(
    ("old", "new", "variable"),
    [
        ("measures.std()", "measures.std(ddof=0)", "x"),
        ('"ward")', '"complete")', "tree"),
        ("tree, 4,", "tree, 3,", "groups"),
        ("[:, :2]", "[:, 1:3]", "scores"),
        ('corr("spearman")', "corr()", "ranks"),
    ],
)
def test_a_mistake_outside_rport_is_traced_to_its_variable(old, new, variable, report_on_port):
    port, line = changed(ON_SCIPY, old, new)
    report = report_on_port(port)
    assert report.status == 1
    assert (report.finding.call, report.finding.python_place.line) == (variable, line)


def test_two_mistakes_are_both_shown(report_on_port):
    port, first = changed(ON_RPORT, '"ward.D2"', '"average"')
    port, second = changed(port, '"spearman"', '"kendall"')
    report = report_on_port(port)
    differing = [row for row in report.rows if row.comparison.verdict == "different"]
    assert [row.python_place.line for row in differing] == [first, second]
    assert [row.call for row in report.finding.consequences] == [
        "cutree(tree, k = 4)",
        "table(groups, km$cluster)",
    ]


def test_a_step_that_is_left_out_is_reported(report_on_port):
    report = report_on_port(changed(ON_RPORT, "medoids = r.pam", "# r.pam")[0])
    assert report.status == 3
    (row,) = [row for row in report.rows if not row.comparison.agrees]
    assert (row.place.line, row.comparison.verdict) == (19, "not covered")
    assert "only a part" in report.conclusion


def test_a_port_that_fails_is_compared_as_far_as_it_ran(report_on_port):
    port, line = changed(ON_RPORT, "r.set_seed(7)", "1 / 0")
    report = report_on_port(port)
    assert report.status == 2
    assert f":{line}: ZeroDivisionError" in report.port_failure
    assert report.counts["identical"] >= 5


def test_a_port_that_does_nothing_does_not_pass(report_on_port):
    report = report_on_port("import rport\n")
    assert report.status == 2
    assert report.conclusion.startswith("Nothing was compared")
