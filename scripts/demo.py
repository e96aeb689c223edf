"""Analyse USArrests, iris and NCI60, and compare every result with R's recording of the same call.

The R side is demo.R and tutorial_nci60.R in scripts/fixtures/. No R is needed here. The exit status
is 1 if a result differs.
"""

import sys
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

import pandas as pd

import rport as r
from rport.check.recording import read_recording
from rport.io.decode import decode

FIXTURES = Path(__file__).parents[1] / "fixtures"


def analyse(table: pd.DataFrame, k: int, linkage: str, seed: int) -> dict[str, Any]:
    pca = r.prcomp(table, scale=True)
    x = r.scale(table)
    d = r.dist(x)
    tree = r.hclust(d, linkage)
    groups = r.cutree(tree, k)
    r.set_seed(seed)
    fit = r.kmeans(x, k, nstart=20)
    widths = r.silhouette(fit.cluster, d)

    r.print(r.summary(pca).importance.iloc[:, :4], digits=4)
    print(tree)
    print(r.table(groups, fit.cluster, dnn=["cutree", "kmeans"]))
    print(f"\nk-means explains {fit.betweenss / fit.totss:.1%} of the sum of squares.\n")
    print(r.summary(widths), end="\n\n")
    return {
        "prcomp": pca,
        "scale": x,
        "dist": d,
        "hclust": tree,
        "cutree": groups,
        "kmeans": fit,
        "silhouette": widths,
    }


def main() -> int:
    print("The first run compiles the kernels, which takes some seconds.\n")
    recording = read_recording(FIXTURES / "demo.rds")
    tutorial = read_recording(FIXTURES / "tutorial_nci60.rds").calls
    recorded = chain(recording.calls, dropwhile(lambda call: "genes" not in call.text, tutorial))
    analyses = {
        "USArrests": (r.datasets.load("USArrests"), 4, "complete", 2),
        "iris": (r.datasets.load("iris").iloc[:, :4], 3, "ward.D2", 12),
        "NCI60": (r.readRDS(FIXTURES / "NCI60.rds")["data"], 5, "complete", 2),
    }
    verdicts, faults = [], 0
    for name, arguments in analyses.items():
        print(f"===== {name} =====\n")
        for function, ours in analyse(*arguments).items():
            call = next(call for call in recorded if call.function == function)
            try:
                verdict = str(r.assert_same(ours, decode(call.value)).verdict)
            except AssertionError as difference:
                verdict, faults = f"DIFFERENT: {difference}", faults + 1
            verdicts.append(f"{name:10} {function:11} {verdict}")
    print(f"===== Beside the recording from R {recording.about['R']} =====\n", *verdicts, sep="\n")
    print(f"\n{len(verdicts) - faults} of {len(verdicts)} results agree with R.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
