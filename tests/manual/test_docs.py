"""The manual's code runs, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, kinds):
    found = re.findall(r"^```(.*?)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [code for kind, code in found if kind in kinds]


def pages_with(kind):
    return [
        pytest.param(page, id=str(page.relative_to(ROOT))) for page in PAGES if blocks(page, [kind])
    ]


def run(code, folder):
    (folder / "page.py").write_text("\n".join(code), "utf-8")
    done = subprocess.run([sys.executable, "page.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", pages_with("python"))
def test_code_runs(page, tmp_path):
    run(blocks(page, ["python"]), tmp_path)


@pytest.mark.live
@pytest.mark.parametrize("page", pages_with("python live"))
def test_code_that_needs_r_runs(page, tmp_path):
    run(blocks(page, ["python", "python live"]), tmp_path)


def test_links_lead_to_files():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
