"""`rport check` on recordings, which needs no R."""

import gzip
import inspect
import json
import lzma
import shutil
from importlib.metadata import version

import numpy as np
import pytest

import rport as r
from rport._core.registry import r_functions
from rport.io.encode import encode
from rport.io.serialize import write_file
from rport.io.unserialize import read_file
from rport.io.values import NA_INTEGER, RValue, integers, strings


class Editable:
    """The frozen recording, to be changed and saved elsewhere."""

    def __init__(self, source, path):
        self.whole, self.path = read_file(source), path
        self.parts = self.whole.components()
        self.calls = self.parts["calls"].components()

    def value(self, at):
        return self.parts["values"].data[self.calls["value"].data[at] - 1]

    def set_call(self, at, function, **arguments):
        values = self.parts["values"].data
        numbers = integers(len(values) + 1 + np.arange(len(arguments)))
        numbers.attributes["names"] = strings(arguments)
        values += map(encode, arguments.values())
        self.calls["fun"].data[at] = function
        self.calls["arguments"].data[at] = numbers
        self.calls["written"].data[at] = strings(["c(...)"] * len(arguments))

    def saved(self):
        write_file(self.whole, self.path)
        return self.path


@pytest.fixture
def edited(data, tmp_path):
    return Editable(data / "recording-v1.rds", tmp_path / "edited.rds")


def test_version_1_opens_and_loops_fold(check, data):
    status, report = check(data / "recording-v1.rds")
    assert status == 0
    assert report["about"]["LAPACK"] == "3.12.0"
    assert [(row["line"], row["count"], row["python"]) for row in report["calls"]][1:5] == [
        (3, 1, "r.dist(x)"),
        (3, 1, "r.hclust(r.dist(x), method='average')"),
        (4, 1, "r.cutree(tree, k=3)"),
        (6, 2, "r.kmeans(x, centers=k, nstart=2)"),
    ]


def test_the_text_report(command, data):
    lines = command("check", data / "recording-v1.rds").stdout.splitlines()
    assert lines[2].split() == ["Line", "R", "Verdict", "Max", "diff", "Python"]
    assert " ".join(lines[6].split()) == "4 cutree(tree, 3) identical 0 r.cutree(tree, k=3)"
    assert lines[-1].startswith("All 10 recorded calls agree with R: ")


def test_help_and_version(command):
    assert version("rport") in command("--version").stdout
    assert "Exit status" in command("check", "--help").stdout


def test_one_changed_value_is_status_1(check, edited):
    edited.value(5).components()["totss"].data[0] += 1e-9
    status, report = check(edited.saved())
    (row,) = (row for row in report["calls"] if not row["agrees"])
    assert (status, row["line"], row["verdict"], row["count"]) == (1, 6, "different", 1)
    assert row["detail"].startswith("totss: rport has 28")
    assert row["difference"] == pytest.approx(1e-9, rel=1e-3)


def test_a_refusal_is_status_1_with_its_reason(check, edited):
    edited.set_call(1, "dist", x=r.datasets.load("iris"))
    status, report = check(edited.saved())
    assert (status, report["calls"][1]["verdict"]) == (1, "refused on purpose")
    assert "Species" in report["calls"][1]["detail"]


def test_a_failed_script_is_status_2_and_still_reported(check, edited):
    edited.parts["failure"].data[0] = "R ended with status 1"
    status, report = check(edited.saved())
    assert (status, report["counts"]["different"], len(report["calls"])) == (2, 0, 9)


def test_nothing_compared_is_status_2(check, edited):
    edited.calls["skipped"].data[:] = ["too large"] * 10
    assert check(edited.saved())[0] == 2


@pytest.mark.parametrize(
    "name", ["saveRDS", "readRDS", "options", "datasets", "__import__", "eval"]
)
def test_only_listed_functions_run(check, edited, tmp_path, name):
    edited.set_call(0, name, object=1, file=str(tmp_path / "made"))
    status, report = check(edited.saved())
    assert (status, report["calls"][0]["verdict"]) == (3, "not covered")
    assert not (tmp_path / "made").exists()


def test_a_replayed_plot_writes_no_file(check, edited, tmp_path):
    edited.set_call(0, "pheatmap", mat=np.eye(3), filename=str(tmp_path / "made.png"))
    assert check(edited.saved())[1]["calls"][0]["python"].startswith("r.pheatmap(")
    assert not (tmp_path / "made.png").exists()


def test_nor_does_a_print_out(check, edited, tmp_path):
    fit = r.PCA(r.datasets.load("USArrests"), graph=False)
    edited.set_call(0, "print", x=fit, file=str(tmp_path / "made.csv"))
    assert check(edited.saved())[1]["calls"][0]["python"].startswith("r.print(")
    assert not (tmp_path / "made.csv").exists()


def test_nor_does_a_file_name_given_by_position(check, edited, tmp_path):
    names = list(inspect.signature(r.pheatmap).parameters)
    leading = names[: names.index("filename") + 1]
    given = dict.fromkeys(leading) | {"mat": np.eye(3), "filename": str(tmp_path / "made.png")}
    edited.set_call(0, "pheatmap", **given)
    edited.calls["arguments"].data[0].attributes["names"] = strings([""] * len(given))
    assert "by position" in check(edited.saved())[1]["calls"][0]["detail"]
    assert not (tmp_path / "made.png").exists()


def test_text_stays_text(check, command, edited):
    awkward = "a\"'); print(1) #\n\x1b[2J"
    edited.set_call(1, "dist", x=np.eye(2), method=awkward)
    edited.calls["text"].data[1] = awkward
    edited.calls["written"].data[1] = strings(["x", json.dumps(awkward)])
    assert check(edited.saved())[1]["calls"][1]["python"] == f"r.dist(x, method={awkward!r})"
    assert "\x1b" not in command("check", edited.path).stdout


def test_every_listed_function_is_public():
    assert {each.python_name for each in r_functions().values()} <= set(dir(r))


def test_a_later_format_is_refused(check, edited):
    edited.parts["version"].data[0] = 3
    status, report = check(edited.saved())
    assert status == 2
    assert "format version 3" in report["failure"]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("value", integers([999] * 10)),
        ("value", integers([0] * 10)),
        ("line", integers([NA_INTEGER])),
        ("fun", integers(range(10))),
        ("arguments", RValue("list", [strings(["x"])] * 10)),
    ],
)
def test_a_damaged_recording(check, edited, column, value):
    calls = edited.parts["calls"]
    calls.data[calls.names.index(column)] = value
    status, report = check(edited.saved())
    assert status == 2
    assert "damaged recording" in report["failure"]


@pytest.mark.parametrize("packing", [bytes, gzip.compress, lzma.compress])
def test_a_truncated_recording(check, data, tmp_path, packing):
    whole = packing(lzma.decompress((data / "recording-v1.rds").read_bytes()))
    for length in (30, len(whole) // 2, len(whole) - 1):
        (tmp_path / "cut.rds").write_bytes(whole[:length])
        status, report = check(tmp_path / "cut.rds")
        assert status == 2
        assert "truncated" in report["failure"]


def test_foreign_files(check, data, tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    assert "is not an RDS file" in check(tmp_path / "table.csv")[1]["failure"]
    assert "not a recording" in check(data / "objects.rds")[1]["failure"]


def test_a_folder(command, data, edited, tmp_path):
    assert command("check", tmp_path).exit_code == 2
    for name in ("recording-v1.rds", "objects.rds"):
        shutil.copy(data / name, tmp_path)
    result = command("check", tmp_path)
    assert result.exit_code == 0
    assert "objects.rds, which is not a recording" in result.stderr
    edited.value(1).data[0] = 0
    edited.saved()
    assert command("check", tmp_path).exit_code == 1


def test_without_r_it_says_how_to_get_it(command, data, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for arguments in (["check"], ["record", "-o", tmp_path / "run.rds"]):
        result = command(*arguments, data / "recording-v1.R")
        assert result.exit_code == 2
        assert "Install R" in result.stderr
    assert command("check", data / "recording-v1.rds").exit_code == 0
    assert not list(tmp_path.iterdir())


def test_a_second_script_is_not_silently_an_argument(command, data):
    result = command("check", data / "recording-v1.R", data / "recording-v1.R")
    assert result.exit_code == 2
    assert "one script at a time" in result.stderr
