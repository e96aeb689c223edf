"""The iris tutorial: k-means, judging a clustering, choosing k, and trees.

A synthetic table stands in for the tutorial's traffic accidents by district.
"""

import warnings

import numpy as np
import pandas as pd
from album import FIXTURES, Album, heading
from plotnine import aes, geom_line, geom_point, ggplot, labs

import rport as r

album = Album(__doc__)
r.options(width=75)


def curve(scores: dict[int, float], measure: str) -> ggplot:
    """Print a score for each k, and return its plot."""
    r.print(pd.Series(scores), digits=4)
    table = pd.DataFrame({"k": scores.keys(), "score": scores.values()})
    plot = ggplot(table, aes("k", "score")) + geom_point() + geom_line()
    return plot + labs(x="Number of clusters", y=measure)


def elbow(x: pd.DataFrame) -> ggplot:
    sums = {k: r.kmeans(x, k, nstart=10).tot_withinss for k in range(1, 16)}
    return curve(sums, "Sum of squares within clusters")


def mean_widths(x: pd.DataFrame) -> ggplot:
    d = r.dist(x)
    fits = {k: r.kmeans(x, centers=k, nstart=25) for k in range(2, 16)}
    widths = {k: r.silhouette(fit.cluster, d).sil_width.mean() for k, fit in fits.items()}
    return curve(widths, "Average silhouette width")


def tutorial_entropy(cluster: pd.Series, truth: pd.Series | np.ndarray) -> float:
    """The entropy of the clusters within class i, weighted by the size of cluster i.

    This is the tutorial's own formula. Unlike `r.entropy_score`, it changes when the clusters are
    numbered otherwise.
    """
    counts = r.table(truth, cluster).to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True)
    bits = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1)
    return float(bits @ counts.sum(axis=0) / counts.sum())


def ward(x: pd.DataFrame, k: int) -> r.HCut:
    return r.eclust(x, "hclust", k=k, hc_metric="euclidean", hc_method="ward.D2")


def list_members(table: pd.DataFrame, cluster: pd.Series) -> None:
    for label, members in table.groupby(cluster):
        print(f"Cluster {label}, {len(members)} districts, from the top:")
        r.print(members.head(5))


heading("The flowers, as measured and scaled")
iris = r.datasets.load("iris")
measured, y = iris.drop(columns="Species"), iris["Species"]
flowers = r.scale(measured)
r.print(measured.head())
r.print(flowers.head())
album.add("pairs", r.pairs(flowers, col=y))

heading("k-means")
r.set_seed(12)  # The tutorial sets no seed. This one gives the fit that it prints.
km = r.kmeans(flowers, centers=3, nstart=25)
r.print(km.cluster)
r.str(km)
print(km)
print(r.table(y, km.cluster))

heading("Purity and entropy against the species, the fit itself and chance")
for truth in (y, km.cluster, r.sample([1, 2, 3], 150, replace=True)):
    purity, entropy = r.purity_score(km.cluster, truth), tutorial_entropy(km.cluster, truth)
    r.print(pd.Series({"purity": purity, "entropy": entropy}))

heading("Silhouettes and distances")
with warnings.catch_warnings(action="ignore", category=r.RWarning):
    r.RNGversion("3.5.0")  # The tutorial dates from before R changed its sampler.
enhanced = r.eclust(flowers, "kmeans", k=3, nstart=25)
album.add("clusters", enhanced.clust_plot)
album.add("silhouette", r.fviz_silhouette(enhanced))
album.add("distances", r.fviz_dist(r.dist(flowers)))

heading("Choosing k")
r.set_seed(123)
album.add("elbow", elbow(flowers))
album.add("elbow-in-one-call", r.fviz_nbclust(flowers, r.kmeans, method="wss"))
album.add("widths", mean_widths(flowers))
album.add("widths-in-one-call", r.fviz_nbclust(flowers, r.kmeans, method="silhouette"))

heading("Districts by their accidents (synthetic)")
districts = pd.read_csv(FIXTURES / "accidents-synthetic.csv")
accidents = r.scale(districts.drop(columns="Comuna"))
r.print(accidents.head(), digits=3)
r.set_seed(123)  # As in R, a few of these starts warn that 10 iterations are too few.
album.add("accidents-elbow", elbow(accidents))
album.add("accidents-widths", mean_widths(accidents))

halves = r.eclust(accidents, "kmeans", k=2, nstart=25)
print(halves)
album.add("accidents-clusters", halves.clust_plot)
album.add("accidents-silhouette", r.fviz_silhouette(halves))
list_members(districts, halves.cluster)

heading("Ward's tree of the districts")
tree = ward(accidents, 2)
album.add("tree", r.fviz_dend(tree, show_labels=False))
album.add("tree-clusters", r.fviz_cluster(tree))
album.add("tree-silhouette", r.fviz_silhouette(tree))

heading("The few busy districts")
is_busy = tree.cluster == tree.size.argmin() + 1
r.print(districts[is_busy])
busy = accidents[is_busy].set_axis(districts["Comuna"][is_busy])
album.add("busy-tree", r.fviz_dend(ward(busy, 2), show_labels=True))

heading("The many quiet districts")
quiet = ward(accidents[~is_busy], 5)
album.add("quiet-tree", r.fviz_dend(quiet, show_labels=False))
print(r.table(quiet.cluster))
list_members(districts[~is_busy], quiet.cluster)
