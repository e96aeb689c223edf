"""What takes a fresh process to measure: start-up, and peak memory at large sizes."""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.resources import files

SEVEN = """
import rport as r
x = r.scale(r.datasets.load("USArrests"))
r.prcomp(x)
d = r.dist(x)
labels = r.cutree(r.hclust(d), 4)
r.set_seed(2)
r.kmeans(x, 4, nstart=20)
r.silhouette(labels, d)
"""
PEERS = """
import sys
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import scale
x = scale(pd.read_csv(sys.argv[1], index_col=0))
PCA().fit_transform(x)
labels = fcluster(linkage(pdist(x), "complete"), 4, "maxclust")
KMeans(4, init="random", n_init=20).fit(x)
silhouette_samples(x, labels)
"""
COMMAND = "import runpy; runpy.run_module('rport', run_name='__main__')"
FIRST_RUN_TARGET = 4
IMPORT = "import time; t = time.perf_counter(); import rport; print(time.perf_counter() - t)"

# A call, the shape of `x`, and what is made beforehand. Sizes are ten times the speed table's
# values or distances.
SIZES = [
    ("r.scale(x)", (10_000_000, 20), ""),
    ("r.dist(x)", (31_623, 4), ""),
    ("r.hclust(d, 'average')", (31_623, 4), "d = r.dist(x)"),
    ("r.hclust(data=x, method='average')", (31_623, 4), ""),
    ("r.hclust(data=x, method='average')", (66_000, 4), ""),
    ("r.cutree(tree, range(2, 21))", (100_000, 1), "tree = chain(len(x))"),
    ("r.kmeans(x, 8, nstart=10)", (1_000_000, 10), ""),
    ("r.prcomp(x)", (2_000_000, 50), ""),
    ("r.silhouette(labels, r.dist(x))", (31_623, 10), "labels = np.arange(len(x)) % 8"),
    ("r.silhouette(labels, data=x)", (200_000, 10), "labels = np.arange(len(x)) % 8"),
    ("r.pam(x, 8)", (9487, 10), ""),
    ("r.cmdscale(d)", (6325, 10), "d = r.dist(x)"),
    ("r.cophenetic(tree)", (12_649, 4), "tree = r.hclust(data=x)"),
    ("r.clusGap(x, r.kmeans, 8, B=30, nstart=10)", (5000, 4), ""),
    ("r.fviz_nbclust(x, r.kmeans, nstart=10)", (9487, 10), ""),
    ("r.kmeans(x, 10, nstart=10)", (20_000, 1000), ""),
    ("r.prcomp(x, rank=20)", (100_000, 2000), ""),
    ("r.cor(x)", (1_000_000, 50), ""),
    ("r.svd(x)", (2_000_000, 50), ""),
    ("r.princomp(x)", (2_000_000, 50), ""),
    ("r.PCA(x, graph=False)", (1_000_000, 30), ""),
    ("r.agnes(x)", (5000, 10), ""),
    ("r.diana(x)", (5000, 10), ""),
    ("r.daisy(x, 'gower')", (12_649, 10), ""),
    ("r.vegdist(x)", (9487, 30), "x = abs(x)"),
    ("r.clara(x, 8)", (2_000_000, 10), ""),
    ("r.fanny(x, 8)", (3162, 5), ""),
    ("r.cluster_stats(d, labels)", (6325, 10), "d, labels = r.dist(x), np.arange(n) % 8 + 1"),
    ("r.predict(km, x)", (3_000_000, 30), "km = r.kmeans(x[:500], 8)"),
    ("Scaler().fit_transform(x)", (3_000_000, 30), "from rport.sklearn import Scaler"),
    ("PCA().fit_transform(x)", (1_000_000, 80), "from rport.sklearn import PCA"),
    ("KMeans(8, nstart=10).fit(x)", (500_000, 15), "from rport.sklearn import KMeans"),
    ("HClust(8, 'ward.D2').fit(x)", (18_974, 12), "from rport.sklearn import HClust"),
    ("r.plot(tree).figure.savefig(file)", (20_000, 10), "tree = r.hclust(data=x)"),
    ("r.heatmap(x, silent=True).figure.savefig(file)", (9487, 50), ""),
    ("r.fviz_cluster(km, x).save(file, verbose=False)", (50_000, 10), "km = r.kmeans(x, 8)"),
    ("r.saveRDS(pca, file)", (200_000, 50), "pca = r.prcomp(x)"),
    ("r.readRDS(file)", (200_000, 50), "r.saveRDS(r.prcomp(x), file)"),
    ("r.read_csv(file, header=False)", (1_000_000, 20), "np.savetxt(file, x, '%.6f', ',')"),
]
MEASURE = """
import sys, time, warnings, numpy as np, rport as r
warnings.simplefilter("ignore")
file = sys.argv[1]

def chain(n):
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0, 1] = -1
    return r.HClust(merge, np.arange(n - 1.0), np.arange(n, 0, -1))

for n in (500, {shape[0]}):  # The first round loads the kernels.
    x = np.random.default_rng(0).normal(size=(n, {shape[1]}))
    for group in range(8):
        x[group::8, : 3] += 6 * np.unpackbits(np.uint8(group))[-3:][: x.shape[1]]
    {before}
    r.set_seed(1)
    start = time.perf_counter()
    {call}
took = time.perf_counter() - start
# Linux's own count, since getrusage's would include the parent's peak.
print(took, x.nbytes, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def report_startup() -> None:
    data = str(files("rport.datasets") / "USArrests.csv")
    with tempfile.TemporaryDirectory() as folder:
        # Both sides have their bytecode, as after pip's install: the best run is never the first.
        wall = partial(_wall, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        caches = [os.path.join(folder, f"kernels{number}") for number in range(4)]
        first = min(wall(SEVEN, NUMBA_CACHE_DIR=cache) for cache in caches)
        later = min(wall(SEVEN, NUMBA_CACHE_DIR=caches[0]) for _ in range(7))
        peers = min(wall(PEERS, data) for _ in range(7))
        whole = wall(COMMAND, "compile", NUMBA_CACHE_DIR=os.path.join(folder, "all"))
    ratio = f"{first / peers:.1f} times the last row"
    if first > FIRST_RUN_TARGET * peers:
        ratio = f"**{ratio}** (target {FIRST_RUN_TARGET})"
    rows = {
        "`import rport`": f"{min(float(_python(IMPORT)) for _ in range(7)):.2f} s",
        "`rport compile`": f"{whole:.0f} s",
        "The seven on USArrests, first run after installing": f"{first:.2f} s, {ratio}",
        "The same, in every later process": f"{later:.2f} s",
        "The same script on scikit-learn and SciPy": f"{peers:.2f} s",
    }
    print("| Fresh process | Time |\n| --- | --- |")
    for title, cell in rows.items():
        print(f"| {title} | {cell} |")


def report_size(only: str) -> None:
    print("| Call | x | Time | Size of x | Peak memory of the process |\n" + "| --- " * 5 + "|")
    for call, shape, before in SIZES:
        if re.search(only, call):
            with tempfile.TemporaryDirectory() as folder:
                code = MEASURE.format(call=call, shape=shape, before=before)
                printed = _python(code, os.path.join(folder, "file.png"), MPLBACKEND="agg")
            seconds, size, peak = map(float, printed.split())
            peak *= 1024
            print(
                f"| `{call.removeprefix('r.')}` | {shape[0]:,} x {shape[1]:,} | {seconds:.3g} s "
                f"| {size / 1e6:,.0f} MB | {peak / 1e6:,.0f} MB |",
                flush=True,
            )


def _python(code: str, *arguments: str, **variables: str) -> str:
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def _wall(code: str, *arguments: str, **variables: str) -> float:
    start = time.perf_counter()
    _python(code, *arguments, **variables)
    return time.perf_counter() - start
