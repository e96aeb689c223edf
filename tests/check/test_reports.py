"""What the report says besides its verdicts, in each of its forms. None of this needs R."""

import hashlib
import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import rport as r
from rport.check.recording import read_recording
from rport.cli import main
from rport.io.serialize import write_file
from rport.io.unserialize import read_file
from tests.paths import DATA

RECORDING = DATA / "recording-v2.rds"
MARKUP = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The three forms of one report, in which a planted fault is the only difference."""
    folder = tmp_path_factory.mktemp("reports")
    whole = read_file(RECORDING)
    parts = whole.components()
    calls = parts["calls"].components()
    at = calls["text"].data.index("kmeans(x, 5)")
    parts["values"].data[calls["value"].data[at] - 1].components()["withinss"].data[1] = 7.25
    write_file(whole, folder / "run.rds")
    forms = ["--json", "--html", folder / "run.html", "--junit", folder / "run.xml"]
    result = CliRunner().invoke(main, ["check", *map(str, [*forms, folder / "run.rds"])])
    assert result.exit_code == 1
    (folder / "run.json").write_text(result.stdout, "utf-8")
    return folder


@pytest.fixture(scope="module")
def report(folder):
    return json.loads((folder / "run.json").read_text("utf-8"))["recordings"][0]


def notes(report, topic):
    return {note["line"]: note["text"] for note in report["notes"] if note["topic"] == topic}


def test_version_2_opens_whole():
    recording = read_recording(RECORDING)
    assert (recording.version, len(recording.calls)) == (2, 57)
    places = {variable.name: variable.place.line for variable in recording.variables}
    assert (places["x"], places["medoids"]) == (4, 14)
    script = (DATA / "recording-v2.R").read_bytes().replace(b"\r\n", b"\n")
    assert [file.sha256 for file in recording.files] == [hashlib.sha256(script).hexdigest()]


def test_a_function_that_rport_lacks_is_status_3(command):
    result = command("check", "-q", RECORDING)
    assert result.exit_code == 3
    assert "16  factanal(mtcars, 2)  stats::factanal is not in rport" in result.stdout
    assert result.stdout.splitlines()[-1] == (
        "All 57 recorded calls agree with R: 57 identical. Not checked: 1 listed step. "
        "Other R code, such as reshaping data and fitting models, was not checked."
    )


def test_format_1_says_what_it_cannot_know(check):
    status, report = check(DATA / "recording-v1.rds")
    assert status == 0
    assert "no functions that rport lacks" in notes(report, "passed over")[None]


def test_seeds_and_draws(report):
    assert notes(report, "random numbers") == {
        5: "random, and no seed is set: each run may give another result",
        6: "in Python: r.set_seed(1)",
        7: "moves the generator before kmeans at line 8, so a port must draw the same",
    }


def test_warnings_of_r(report):
    warned = {row["line"]: row["notes"] for row in report["calls"] if row["notes"]}
    assert warned == {10: ["R warns: did not converge in 1 iteration"]}


def test_the_page_holds_the_evidence(folder, report):
    texts = Page(folder / "run.html").texts
    about = report["about"]
    wanted = [about["R"], about["platform"], about["BLAS"], r.__version__]
    wanted += [report["files"][0]["sha256"], "stats::factanal is not in rport"]
    wanted += ["different", "withinss: 1 of 5 values differ", "7.25"]
    assert [text for text in wanted if text not in texts] == []


def test_the_page_needs_no_other_file_and_text_stays_text(folder):
    page = Page(folder / "run.html")
    assert page.tags.isdisjoint({"script", "link", "img", "iframe"})
    assert page.attributes.isdisjoint({"src", "href"})
    assert any(MARKUP in text for text in page.texts)


def test_junit(folder, report):
    suites = ElementTree.parse(folder / "run.xml").getroot()
    counts = [int(suites.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == [len(report["calls"]) + 1, 1, 0, 1]
    failed = suites.find(".//testcase[failure]")
    assert (failed.get("name"), failed.get("line")) == ("8: kmeans(x, 5)", "8")
    assert any(MARKUP in case.get("name") for case in suites.iter("testcase"))


def test_junit_of_a_file_that_cannot_be_read(command, tmp_path):
    (tmp_path / "run.rds").write_bytes(b"nothing")
    assert command("check", "--junit", tmp_path / "run.xml", tmp_path / "run.rds").exit_code == 2
    assert ElementTree.parse(tmp_path / "run.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize("option", ["--html", "--junit"])
def test_a_report_replaces_only_a_report(command, tmp_path, option):
    recording, path = DATA / "recording-v1.rds", tmp_path / "out"
    assert [command("check", option, path, recording).exit_code for _ in range(2)] == [0, 0]
    path.write_text("x <- 1\n", "utf-8")
    assert command("check", option, path, recording).exit_code == 2
    assert path.read_text("utf-8") == "x <- 1\n"


def test_redirected_output_in_cp1252():
    result = subprocess.run(
        [sys.executable, "-c", "from rport.cli import main; main()", "check", RECORDING],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=False,
    )
    assert result.returncode == 3
    assert rb"`\u03a9 & ]]>`" in result.stdout


def test_a_python_file_is_not_an_argument(command, tmp_path):
    (tmp_path / "port.py").touch()
    result = command("check", DATA / "recording-v2.R", tmp_path / "port.py")
    assert result.exit_code == 2
    assert "rport compare" in result.stderr
