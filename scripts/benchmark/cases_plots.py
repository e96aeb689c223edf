"""Plots of synthetic data, each drawn and saved as a PNG file."""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib
import plotnine
from cases import Case, table
from matplotlib import pyplot

import rport as r

INCHES, DPI = 7, 150
IN_R = f'{{png(tempfile(), {INCHES}, {INCHES}, units = "in", res = {DPI}); %s; dev.off(); NULL}}'

# A title, the numbers of rows, rport's call and R's.
PLOTS: list[tuple[str, tuple[int, ...], Callable[..., Any], str]] = [
    ("plot of hclust", (150, 5000), lambda tree, **_: r.plot(tree), "plot(tree)"),
    ("biplot", (150, 5000), lambda pca, **_: r.biplot(pca), "biplot(pca)"),
    (
        "plot(d, cophenetic)",
        (150, 1000),
        lambda x, tree, **_: r.plot(r.dist(x), r.cophenetic(tree)),
        "plot(dist(x), cophenetic(tree))",
    ),
    (
        "clusplot with labels",
        (150, 5000),
        lambda x, km, **_: r.clusplot(x, km.cluster, labels=2),
        "clusplot(x, km$cluster, labels = 2)",
    ),
    (
        "plotcluster",
        (150, 5000),
        lambda x, km, **_: r.plotcluster(x, km.cluster),
        "fpc::plotcluster(x, km$cluster)",
    ),
    (
        "fviz_cluster",
        (150, 5000),
        lambda x, km, **_: r.fviz_cluster(km, x),
        "print(fviz_cluster(km, x))",
    ),
    (
        "fviz_pca_biplot",
        (150, 5000),
        lambda pca, **_: r.fviz_pca_biplot(pca),
        "print(fviz_pca_biplot(pca))",
    ),
    (
        "fviz_dend",
        (150, 1000),
        lambda tree, **_: r.fviz_dend(tree, k=4),
        "print(fviz_dend(tree, k = 4))",
    ),
]


def saved(draw: Callable[..., Any], inputs: dict[str, Any]) -> None:
    drawn = draw(**inputs)
    figure = drawn.draw() if isinstance(drawn, plotnine.ggplot) else pyplot.gcf()
    figure.set_size_inches(INCHES, INCHES)
    figure.savefig(BytesIO(), format="png", dpi=DPI)
    pyplot.close("all")


def plot(n: int, draw: Callable[..., Any], in_r: str) -> Case:
    matplotlib.use("agg")
    x = table("clustered", n, 10, frame=True)
    km = r.kmeans(x, 4, rng=r.RNG(1))
    inputs = {"x": x, "km": km, "tree": r.hclust(r.dist(x)), "pca": r.prcomp(x)}
    return Case(partial(saved, draw, inputs), IN_R % in_r, inputs, rules=None)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    for title, sizes, draw, in_r in PLOTS:
        for n in sizes:
            yield f"{title} as PNG, {n:,} rows", partial(plot, n, draw, in_r)
