"""The scripts in scripts/tutorials, run as a user runs them. The figures are the tutorials'."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.image import imread

from tests.paths import ROOT

SCRIPTS = ROOT / "scripts" / "tutorials"
IRIS = [
    "K-means clustering with 3 clusters of sizes 53, 50, 47",
    "$ withinss : num [1:3] 44.1 47.4 47.5",
    "setosa 0 50 0 versicolor 39 0 11 virginica 14 0 36",
    "0.8333333 0.5214304",
    "cluster size ave.sil.width 1 1 50 0.64 2 2 47 0.35 3 3 53 0.39",
    '[9] "ifault" "clust_plot" "silinfo" "nbclust" [13] "data"',
]
NCI60 = [
    "18.97047 6945.16571 209.51878 87.72916",
    "Proportion of Variance 0.6201 0.2474 0.08914 0.04336",
    "1 0 3 2 0 0 0 0 2 3 2 0 0 0 0 0 3 0 0 0 1 1 6 0 4 2 0 5 0 0 0 1 5 2 0 0 0 0 0 0",
    "1 1 0 0 0 8 2 0 0 8 0 0 3 20 7 0 0 0 4 10 0 0 5 1 5 0 0 0 4 0",
    "1 0 9 0 0 2 2 0 6 0 3 32 11 0 0 4 0 0 0 4",
    "Murder Assault UrbanPop Rape 1 1 1 1",
]


@pytest.mark.parametrize(("name", "blocks", "count"), [("iris", IRIS, 17), ("nci60", NCI60, 8)])
def test_a_tutorial_prints_its_tables_and_saves_its_pictures(name, blocks, count, tmp_path):
    folder = tmp_path / "new folder"
    without_display = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "MPLBACKEND")
    }
    done = subprocess.run(
        [sys.executable, SCRIPTS / f"{name}.py", folder],
        capture_output=True,
        cwd=tmp_path,
        encoding="utf-8",
        env=without_display | {"PYTHONUTF8": "1"},
    )
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"\w+Warning", done.stderr)) <= {"ConvergenceWarning"}, done.stderr
    printed = " ".join(done.stdout.split())
    assert [block for block in blocks if block not in printed] == []
    pictures = sorted(folder.iterdir())
    assert len(pictures) == count
    for picture in pictures:
        pixels = imread(picture)[..., :3]
        height, width, _ = pixels.shape
        middle = pixels[height // 5 : -height // 5, width // 5 : -width // 5].reshape(-1, 3)
        ink = abs(middle - np.median(middle, axis=0)).max(axis=1) > 0.25
        assert ink.sum() > 200, picture.name
