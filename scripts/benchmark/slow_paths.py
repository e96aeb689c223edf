"""The paths that are slow by nature: files, names, long loops under a check, software arithmetic.

    python scripts/benchmark/slow_paths.py

It needs R and rpy2. Each row gives rport's time as a multiple of another's, so less is better.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rpy2 import robjects
from speed import shown

import rport as r

TWICE = 2
RUNS = 3

NAMES = "setNames(seq_len(2e5) %% 9L, paste0('cell', seq_len(2e5)))"
TABLE = """data.frame(id = paste0("cell", sample(2e5)), x = round(rnorm(2e5), 4),
    y = sample(1000, 2e5, TRUE), z = runif(2e5), group = factor(sample(state.name, 2e5, TRUE)))"""
SAVED = {
    "200,000 named numbers": NAMES,
    "a frame of 200,000 x 5, with text and a factor": TABLE,
    "a dist of 2,000": "dist(matrix(rnorm(8000), 2000))",
    "a kmeans fit of 200,000 named rows": f"kmeans(cbind({NAMES}), c(1, 4, 7))",
    "a list of 20,000 short vectors": "replicate(20000, runif(5), simplify = FALSE)",
    "a list of 20,000 vectors of unequal lengths": "split(runif(1e5), sample(2e4, 1e5, TRUE))",
}
ANALYSIS = """
library(cluster)
x <- scale(USArrests)
pca <- prcomp(x)
summary(pca)
d <- dist(x)
tree <- hclust(d, "ward.D2")
groups <- cutree(tree, 4)
set.seed(1)
for (k in 2:10) print(kmeans(x, k, nstart = 25)$tot.withinss)
fit <- kmeans(x, 4, nstart = 25)
summary(silhouette(fit$cluster, d))
gap <- clusGap(x, kmeans, 8, B = 50, nstart = 10, verbose = FALSE)
medoids <- pam(x, 4)
table(groups, fit$cluster)
"""
PORT = """
import rport as r
x = r.scale(r.datasets.load("USArrests"))
pca = r.prcomp(x)
print(r.summary(pca))
d = r.dist(x)
tree = r.hclust(d, "ward.D2")
groups = r.cutree(tree, 4)
r.set_seed(1)
for k in range(2, 11):
    r.print(r.kmeans(x, k, nstart=25).tot_withinss)
fit = r.kmeans(x, 4, nstart=25)
print(r.summary(r.silhouette(fit.cluster, d)))
gap = r.clusGap(x, r.kmeans, 8, B=50, nstart=10, verbose=False)
medoids = r.pam(x, 4)
print(r.table(groups, fit.cluster))
"""
LOOPS = {
    "10,000 calls of `kmeans`": "for (i in 1:10000) fit <- kmeans(x, 3)",
    "10,000 calls of `sample`, `dist`, `hclust` and `cutree`": (
        "for (i in 1:2500) groups <- cutree(hclust(dist(x[sample(50, 30), ])), 3)"
    ),
}
LONG_DOUBLES = {"scale": (200_000, 50), "cor": (20_000, 50), "colMeans": (200_000, 50)}
_TIME_LONG_DOUBLES = f"""
import timeit, numpy as np, rport as r
for name, shape in {LONG_DOUBLES}.items():
    x = np.random.default_rng(0).normal(size=shape)
    print(min(timeit.repeat(lambda: getattr(r, name)(x), number=1, repeat=6)))
"""


class Row(NamedTuple):
    title: str
    ours: float
    theirs: float
    beside: str = "R"
    target: float | None = None


def main() -> None:
    warnings.simplefilter("ignore")
    print("| Work | rport | Beside | Times as long |\n" + "| --- " * 4 + "|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in (_names, _pictures, _r_files, _text_files, _commands, _long_doubles):
            for row in part():
                print(_line(row), flush=True)


def _names() -> Iterator[Row]:
    robjects.r(f"set.seed(1); a <- {NAMES}; b <- setNames(rev(a), paste0('gene', seq_along(a)))")
    a, b = (r.from_r(robjects.globalenv[name]) for name in "ab")
    converting = _in_r("unserialize(serialize(a, NULL))")
    yield Row("`to_r` of 200,000 names", _best(lambda: r.to_r(a)), converting, target=TWICE)
    counting = _in_r("table(a, b)")
    numbered = [x.set_axis(np.arange(len(x)) * step) for x, step in ((a, 1), (b, 2))]
    interleaved = a, b.set_axis(a.index + "b")
    pairs = {"integer": numbered, "text": (a, b), "text, sorting among each other": interleaved}
    for kind, pair in pairs.items():
        title = f"`table` of two Series of 200,000 with different indexes: {kind}"
        yield Row(title, _best(partial(r.table, *pair)), counting, target=TWICE)


def _pictures() -> Iterator[Row]:
    x = r.from_r(robjects.r("(x <- matrix(rnorm(10000), 500))"))
    for file in ("a.png", "a.pdf"):
        yield Row(
            f"`pheatmap` of 500 x 20 with numbers, as {file[2:].upper()}",
            _best(partial(r.pheatmap, x, display_numbers=True, filename=file)),
            _in_r(f"pheatmap::pheatmap(x, display_numbers = TRUE, filename = '{file}')"),
            target=TWICE,
        )


def _r_files() -> Iterator[Row]:
    for what, code in SAVED.items():
        robjects.r(f"x <- {code}")
        saving, reading = _in_r("saveRDS(x, 'r.rds')"), _in_r("readRDS('r.rds')")
        ours = _best(partial(r.saveRDS, r.readRDS("r.rds"), "ours.rds"))
        yield Row(f"`saveRDS` of {what}", ours, saving, target=TWICE if code == NAMES else None)
        yield Row("`readRDS` of the same", _best(lambda: r.readRDS("r.rds")), reading)
    robjects.r("""x <- scale(USArrests); tree <- hclust(dist(x))
        picture <- suppressWarnings(factoextra::fviz_cluster(kmeans(x, 3), x))
        save(x, tree, picture, file = "r.RData")""")
    loading = _in_r("load('r.RData', new.env())")
    yield Row("`load` of a workspace with a ggplot", _best(lambda: r.load("r.RData")), loading)


def _text_files() -> Iterator[Row]:
    robjects.r(f"write.csv({TABLE}, 'a.csv', row.names = FALSE)")
    for what in ("200,000 x 5", "the same with a short line"):
        ours = _best(lambda: r.read_csv("a.csv"))
        yield Row(f"`read_csv` of {what}", ours, _in_r("read.csv('a.csv')"))
        robjects.r("cat('last,1.5\\nvery last,2.5\\n', file = 'a.csv', append = TRUE)")


def _commands() -> Iterator[Row]:
    rport = [sys.executable, "-c", "from rport.cli import main; main()"]
    Path("analysis.R").write_text(ANALYSIS, "utf-8")
    Path("port.py").write_text(PORT, "utf-8")
    script, port = (
        _best(_runner(command))
        for command in (["Rscript", "analysis.R"], [sys.executable, "port.py"])
    )
    checking = _best(_runner([*rport, "check", "analysis.R"]))
    yield Row("`rport check` of a tutorial's analysis", checking, script, "Rscript")
    comparing = _best(_runner([*rport, "compare", "analysis.R", "port.py"]))
    yield Row("`rport compare` of the same with its port", comparing, script + port, "both scripts")
    for what, code in LOOPS.items():
        Path("loop.R").write_text(f"x <- scale(USArrests)\nset.seed(1)\n{code}\n", "utf-8")
        script = _best(_runner(["Rscript", "loop.R"]))
        checking = _timed(_runner([*rport, "check", "loop.R"]))
        yield Row(f"`rport check` of {what}", checking, script, "Rscript", 5)


def _long_doubles() -> Iterator[Row]:
    def timed(switch: str) -> Iterator[float]:
        environment = os.environ | {"RPORT_NO_LONG_DOUBLE": switch}
        command = [sys.executable, "-c", _TIME_LONG_DOUBLES]
        return map(float, subprocess.check_output(command, env=environment).split())

    for (name, (n, p)), *times in zip(LONG_DOUBLES.items(), timed("1"), timed(""), strict=True):
        title = f"`{name}` of {n:,} x {p} with the software long double"
        yield Row(title, *times, "the hardware's", TWICE)


def _line(row: Row) -> str:
    ratio = row.ours / row.theirs
    text = f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2f}"
    if row.target is not None and ratio > row.target:
        text = f"**{text}** (target {row.target:g})"
    return f"| {row.title} | {shown(row.ours)} | {shown(row.theirs)}, {row.beside} | {text} |"


def _best(call: Callable[[], Any]) -> float:
    return min(_timed(call) for _ in range(RUNS))


def _in_r(code: str) -> float:
    """R times itself, so that rpy2's overhead is not counted against it."""
    timing = f"start <- Sys.time(); {code}; as.numeric(Sys.time()) - as.numeric(start)"
    return min(robjects.r(timing)[0] for _ in range(RUNS))


def _runner(command: list[str]) -> Callable[[], Any]:
    """Its call raises unless the command succeeds, which a check does only if all agrees."""
    return partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)


def _timed(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
