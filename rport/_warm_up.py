"""Filling the kernel cache, by making small calls that between them reach every kernel.

The examples in the help of the numeric packages are such calls, so a new function's kernels are
mostly reached with no edit here. `tests/test_warm_up.py` names any that are not.
"""

import doctest
import io
import multiprocessing
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import chdir, redirect_stdout
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import rport as r
from rport._runtime.threads import thread_count

X = np.sin(np.arange(36.0) ** 2).reshape(12, 3)
WITH_GAP = X.copy()
WITH_GAP[0, 0] = np.nan
LABELS = np.arange(len(X)) % 3
METRICS: tuple[Any, ...] = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_NUMERIC_PACKAGES = ("rport.cluster", "rport.clvalid", "rport.fpc", "rport.mclust", "rport.vegan")


def _kmeans() -> None:
    r.kmeans(np.eye(400), 2, rng=r.RNG(1))  # A large, wide table is screened.
    r.kmeans(X, 2, nstart=2, rng=r.RNG(1))


def _first_analysis() -> None:
    """What an analysis most often comes to last, and waits for most."""
    r.kmeans(X, X[:2])
    r.summary(r.silhouette(LABELS, r.dist(X)))


def _distances() -> None:
    for metric, x in product(METRICS, (X, WITH_GAP)):
        r.dist(x, metric, p=3)
    r.as_dist(r.as_matrix(r.dist(X)))


def _silhouettes_from_data() -> None:
    for metric, x in product(METRICS, (X, WITH_GAP)):
        r.silhouette(LABELS, data=x, metric=metric, p=3)


def _trees() -> None:
    line = np.arange(2600.0)
    r.hclust(data=line)  # Many objects merge in rounds.
    r.hclust(data=line, method="centroid")  # These cannot, and their distances are compacted.
    tied = r.dist(line).values.copy()
    tied[: len(line) - 1] = 128
    tied[0] = np.nextafter(128, 129)  # An average rounds this down, into a tie with the others.
    r.hclust(r.Dist(tied, len(line)), "average")
    r.hclust(data=np.arange(300.0), method="single")  # Many objects go by a spanning tree.
    r.hclust(r.dist(np.arange(300.0)), "single")
    tree = r.hclust(r.dist(X))
    r.cutree(tree, 2)
    r.cophenetic(tree)
    r.as_hclust(r.reorder(r.as_dendrogram(tree), X[:, 0]))


def _moments() -> None:
    r.summary(r.prcomp(r.scale(X)))
    r.scale(np.arange(2.0**20))  # A long column has a kernel of its own.
    r.rowSums(np.ones((2**16, 2)))  # So have many short sums.
    r.summary(X[:, 0])
    r.summary(LABELS)
    methods: tuple[Any, ...] = ("pearson", "spearman", "kendall")
    for method in methods:
        r.cor(X, method=method)
        r.cor(WITH_GAP, use="pairwise.complete.obs", method=method)


def _many_correlations() -> None:
    r.get_dist(np.sin(np.arange(24_000.0) ** 2).reshape(400, 60), "pearson")
    r.cor(np.sin(np.arange(140_000.0) ** 2).reshape(-1, 70))  # A tall table is summed in lanes.


def _ordinations() -> None:
    r.princomp(X)
    large = np.sin(np.arange(2.0**18) ** 2).reshape(512, -1)  # It has kernels of its own.
    r.svd(large)
    r.eigen(large, symmetric=True)
    pca = r.prcomp(X)
    r.get_eig(pca)
    r.get_pca_var(pca)


def _draws() -> None:
    rng = r.RNG(1)
    r.runif(1, rng=rng)
    r.rnorm(1, rng=rng)
    # Many items of like weight are drawn by another method than a few.
    for n, replace in product((3, 300), (False, True)):
        r.sample(n, 2, replace, rng=rng)
        r.sample(n, 2, replace, prob=np.ones(n), rng=rng)


def _medoids() -> None:
    r.pam(X, 2)
    r.pam(WITH_GAP, 2)
    r.clara(np.arange(64.0), 2, samples=100)  # Many samples are screened.
    r.clusGap(X, r.pam, 2, B=2, verbose=False, rng=r.RNG(1))


def _text_tables() -> None:
    r.read_csv(text="a,b\n1,2.5\n3\n")  # A short line has the table rewritten.


def _help_examples() -> None:
    os.environ["MPLBACKEND"] = "agg"  # An example may draw, print or write a file.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
        for name in dir(r):
            function = getattr(r, name)
            if getattr(function, "__module__", "").startswith(_NUMERIC_PACKAGES):
                examples = doctest.DocTestParser().get_examples(function.__doc__ or "")
                exec("".join(item.source for item in examples if not item.exc_msg), {})


# The slowest come first, so that the processes end together.
FAMILIES: dict[str, Callable[[], None]] = {
    "other methods": _help_examples,
    "distances": _distances,
    "k-means and silhouettes": _first_analysis,
    "k-means of wide tables": _kmeans,
    "moments and correlations": _moments,
    "silhouettes from data": _silhouettes_from_data,
    "trees": _trees,
    "medoids": _medoids,
    "random draws": _draws,
    "many correlations": _many_correlations,
    "ordinations": _ordinations,
    "text tables": _text_tables,
}


def writable_folder() -> Path:
    """The folder in which new kernels are stored."""
    from rport._kernels import cache, numba_private

    folders = numba_private.cache_folders()
    for folder in folders:
        if cache.write([folder], "probe", b""):
            return folder
    raise OSError(
        f"cannot write to {' or '.join(map(str, folders))}: "
        "set NUMBA_CACHE_DIR to a folder that you can write to"
    )


def compile_all() -> Iterator[str]:
    """Compile the families side by side, and yield the name of each as it is done."""
    processes = min(thread_count(), len(FAMILIES))
    # numba compiles one function at a time in a process, so threads would not help.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for done in as_completed([pool.submit(warm_up, name) for name in FAMILIES]):
            yield done.result()


def warm_up(family: str) -> str:
    from rport._kernels import first_run

    with first_run.in_background(), warnings.catch_warnings(action="ignore"):
        FAMILIES[family]()
    return family


if __name__ == "__main__" and thread_count() > 1:
    warm_up("k-means and silhouettes")  # For `first_run.compile_ahead`.
