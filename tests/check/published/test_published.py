"""A port against what R 3.5.1 and R 3.6.3 printed for scripts/published/report.R."""

import html
import json
import re

import pytest

from rport.check.report.as_text import as_text
from rport.check.report.model import Topic
from tests.check.port.ports import changed
from tests.paths import FIXTURES

PORT = """\
import rport as r
mtcars = r.datasets.load("mtcars")
cars = r.scale(mtcars.iloc[:, [0, 1, 2, 3, 4, 5, 10]])
pca = r.prcomp(cars)
print("Loadings")
print(pca.rotation)
r.print(pca.x.head(4))
print(r.summary(pca))
r.set_seed(5)
km = r.kmeans(cars, 4, nstart=10)
print(km)
tree = r.hclust(r.dist(cars), "average")
groups = r.cutree(tree, 3)
print(r.table(groups, km.cluster))
print(len(km.centers))
print(r.cor(r.cophenetic(tree), r.dist(cars)))
print(r.table(groups, (mtcars.carb * 100000 + mtcars.gear).astype(int)))
print(r.cutree(r.hclust(r.dist(r.datasets.load("iris").iloc[:, :4]), "ward.D2"), 3))
"""
RESULTS = 9
OLD_SIGNS, OLD_SAMPLER = 'r.options(lapack="3.9")', 'r.RNGversion("3.5.0")'


def printed_by(version):
    return (FIXTURES / "published" / f"report-{version}.txt").read_text("utf-8")


def knitted(text):
    return re.sub(r"(?m)^(?![>+])", "## ", text).replace("\n> ", "\n").replace("\n+ ", "\n")


def as_markdown(text):
    return "# Cars\n\nWe took 32 cars.\n\n" + re.sub(r"([][*_#])", r"\\\1", knitted(text))


def as_html(text):
    blocks = (f"<pre><code>{html.escape(block)}</code></pre>" for block in text.split("\n> "))
    return "<html><style>p {margin: 4}</style><body>" + "<p>Then:</p>".join(blocks)


def without_spacing(text):
    """As a browser's copy gives it: even the break between output and the next code is lost."""
    glued = re.sub(r"(?<=\d) *\n> ", "", text)
    return re.sub(r" +", " ", knitted(glued))


FORMS = {
    "console": (str, ".txt"),
    "knitted": (knitted, ".txt"),
    "Markdown": (as_markdown, ".md"),
    "HTML": (as_html, ".html"),
    "lost spacing": (without_spacing, ".txt"),
    "Windows": (lambda text: "\ufeff" + text.replace("\n", "\r\n"), ".txt"),
    "typeset": (lambda text: re.sub(r'"(.*?)"', r"“\1”", text.replace("-", "−")), ".txt"),
}


def lines_needed(report):
    return [note.code for note in report.notes_on(Topic.SETTINGS)]


def verdicts(report):
    return {row.python_place.line: row.comparison.verdict for row in report.rows}


@pytest.mark.parametrize("form", FORMS)
def test_a_page_is_taken_as_it_is_found(form, report_on_text):
    change, suffix = FORMS[form]
    report = report_on_text(change(printed_by("3.6.3")), PORT, suffix)
    assert report.status == 0, as_text(report)
    assert report.counts == {"equal as printed": RESULTS}
    assert lines_needed(report) == [OLD_SIGNS]


def test_both_settings_are_found(report_on_text):
    report = report_on_text(printed_by("3.5.1"), PORT)
    assert report.status == 0, as_text(report)
    assert lines_needed(report) == [OLD_SIGNS, OLD_SAMPLER]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("set_seed(5)", "set_seed(11)", {11: "equal up to numbering", 14: "equal up to numbering"}),
        ("4, nstart=10", "5, nstart=10", dict.fromkeys((11, 14), "different")),
        ('"average"', '"complete"', dict.fromkeys((14, 16, 17), "different")),
        ('"ward.D2"', '"single"', {18: "different"}),
        ("mtcars.iloc[:,", "mtcars.iloc[1:,", dict.fromkeys((6, 7, 8, 11, 14, 16), "different")),
        ("print(pca.rotation)", "print(-pca.rotation)", {6: "equal up to sign"}),
        ("print(pca.rotation)", "print(pca.rotation.abs())", {6: "different"}),
        (
            "print(pca.rotation)",
            "print(pca.rotation.set_axis(cars.columns[::-1]))",
            {6: "different"},
        ),
        ('"ward.D2"), 3))', '"ward.D2"), 3) % 3 + 1)', {18: "equal up to numbering"}),
        ('"ward.D2"), 3))', '"ward.D2"), 3)[:100])', {18: "different"}),
    ],
)
def test_another_analysis_fails(old, new, expected, report_on_text):
    port = changed(PORT, old, new)[0].replace(
        "mtcars.carb * 100000", "mtcars.carb[cars.index] * 100000"
    )
    report = report_on_text(
        printed_by("3.6.3"), port.replace("mtcars.gear", "mtcars.gear[cars.index]")
    )
    assert report.status == 1, as_text(report)
    assert verdicts(report).items() >= expected.items(), as_text(report)


def test_a_miss_stands_beside_the_nearest_block(report_on_text):
    report = report_on_text(printed_by("3.6.3"), changed(PORT, '"average"', '"complete"')[0])
    shown = as_text(report)
    assert "the nearest block of the text is:" in shown
    assert "[1] 0.758228" in shown


def test_results_that_need_different_settings_do_not_pass(report_on_text):
    """The fit is that of one sampler, and its table that of the other."""
    old, new = printed_by("3.5.1"), printed_by("3.6.3")
    mixed = old[: old.index("> tree <-")] + new[new.index("> tree <-") :]
    report = report_on_text(mixed, PORT)
    assert report.status == 1
    (miss,) = [row for row in report.rows if row.comparison.verdict != "equal as printed"]
    assert miss.notes[0].startswith("reproduced by")
    assert (OLD_SAMPLER in miss.notes[0]) != (OLD_SAMPLER in lines_needed(report))


@pytest.mark.parametrize("stray", ["4", "0.76", "[1, 1, 1]"])
def test_a_stray_number_is_no_match(stray, report_on_text):
    alone = report_on_text(printed_by("3.6.3"), f"print({stray})")
    assert alone.status in (1, 2)
    assert report_on_text(printed_by("3.6.3"), f"{PORT}print({stray})").status in (1, 3)


def test_a_number_in_a_sentence_counts_if_it_is_long_enough(report_on_text):
    text = "The cophenetic correlation was 0.74562 for 32 cars."
    assert report_on_text(text, "print(0.7456172)").status == 0
    assert report_on_text(text, "print(0.7456272)").status == 1


def test_a_table_of_a_paper_is_compared_at_its_own_precision(report_on_text):
    table = (
        "<table><tr><th>PC1<th>PC2<tr><td>mpg<td>-0.41<td>0.018<tr><td>cyl<td>0.42<td>-{}</table>"
    )
    port = PORT[: PORT.index('print("L')] + "print(pca.rotation.iloc[:2, :2])"
    assert report_on_text(table.format("0.019"), port, ".html").status == 0
    assert report_on_text(table.format("0.020"), port, ".html").status == 1


def test_a_port_without_a_seed_does_not_pass(report_on_text):
    port = PORT[: PORT.index("r.set_seed")] + "r.kmeans(cars, 4)\n"
    report = report_on_text(printed_by("3.6.3"), port)
    assert report.status == 3
    assert "no seed" in as_text(report)


def test_a_port_that_prints_nothing_or_fails(report_on_text):
    assert report_on_text(printed_by("3.6.3"), "print('done')").status == 2
    assert report_on_text(printed_by("3.6.3"), PORT + "1 / 0").status == 2


def test_the_command_needs_no_r(command, tmp_path, monkeypatch):
    monkeypatch.setenv("RPORT_RSCRIPT", str(tmp_path / "none"))
    port, page = tmp_path / "port.py", tmp_path / "report.html"
    port.write_text(PORT, "utf-8")
    text = FIXTURES / "published" / "report-3.6.3.txt"
    result = command("compare", "--json", "--html", page, text, port)
    assert result.exit_code == json.loads(result.stdout)["status"] == 0, result.output
    assert "lapack" in page.read_text("utf-8")


def test_a_file_in_another_encoding_is_refused_by_name(command, tmp_path):
    (tmp_path / "port.py").write_text(PORT, "utf-8")
    (tmp_path / "page.txt").write_text(printed_by("3.6.3"), "utf-16")
    result = command("compare", tmp_path / "page.txt", tmp_path / "port.py")
    assert result.exit_code == 2
    assert "UTF-8" in result.output
