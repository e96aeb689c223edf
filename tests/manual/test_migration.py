"""Both columns of the migration guide's tables run, from top to bottom."""

import re
import subprocess
import sys

import pytest

from tests.paths import ROOT

GUIDE = (ROOT / "docs" / "migration.md").read_text("utf-8")
TABLES = GUIDE[GUIDE.index("## Line by line") : GUIDE.index("## Traps")]


def run(command, script, lines):
    assert len(lines) > 70
    script.write_text("\n".join(lines), "utf-8")
    done = subprocess.run([command, script], cwd=script.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_python_lines_run(tmp_path):
    imports = re.findall(r"^import .*", TABLES, re.MULTILINE)
    lines = re.findall(r"\| `([^`]*)` \|$", TABLES, re.MULTILINE)
    run(sys.executable, tmp_path / "guide.py", imports + lines)


@pytest.mark.live
def test_the_r_lines_run(tmp_path):
    packages = re.findall(r"^library\(.*", TABLES, re.MULTILINE)
    lines = re.findall(r"^\| `([^`]*)`", TABLES, re.MULTILINE)
    run("Rscript", tmp_path / "guide.R", packages + lines)
