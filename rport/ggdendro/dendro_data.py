"""ggdendro's ``dendro_data``."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import choice
from rport._core.errors import R_FAILS, depart
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._format.shown import ListResult
from rport.graphics.branches import branch_segments
from rport.stats import _nodes
from rport.stats._rows import edited
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, texts_of
from rport.stats.tree import TreeLike


@result
class DendroData(ListResult):
    """A tree's lines and labels as tables: the result of `dendro_data`.

    Attributes
    ----------
    segments : DataFrame
        `x`, `y`, `xend` and `yend` of each straight line. This is R's ``segment(x)``.
    labels : DataFrame
        `x`, `y` and `label` of each leaf, from left to right. This is R's ``label(x)``.
    leaf_labels : None
        R fills it only for regression trees.
    class_ : str
        "dendrogram" if the tables were made from one, and else "hclust".

    Examples
    --------
    >>> import rport as r
    >>> r.dendro_data(r.hclust(r.dist({"a": 0, "b": 9, "c": 1}))).labels["label"].tolist()
    ['b', 'a', 'c']
    """

    r_class: ClassVar[tuple[str, ...]] = ("dendro",)

    segments: pd.DataFrame = component(held_as="data.frame")
    labels: pd.DataFrame = component(held_as="data.frame")
    leaf_labels: pd.DataFrame | None = component("leaf_labels", default=None)
    class_: str = component("class", default="hclust")
    _numbered: bool = False  # The labels are those of the default index.

    def as_in_r(self) -> "DendroData":
        labels = self.labels["label"]
        if self._numbered and labels.dtype.kind == "i":
            labels = labels + 1
        return edited(self, labels=self.labels.assign(label=list(texts_of(labels.tolist()))))

    def _text(self) -> str:
        return super()._text() + '\nattr(,"class")\n[1] "dendro"'


@r_function("ggdendro")
def dendro_data(
    model: TreeLike, type: Literal["rectangle", "triangle"] | str = "rectangle"
) -> DendroData:
    """Return a tree's lines and labels as tables, for a plot of your own.

    R: ``dendro_data(hc)``. rport: ``r.dendro_data(hc)``.

    Parameters
    ----------
    model : tree
        A dendrogram, or anything that `as_hclust` takes.
    type : {"rectangle", "triangle"}
        Whether a branch turns a corner, or goes straight to its parent.

    Returns
    -------
    DendroData
        The tables. The leaves stand at x = 1 to n, and their labels are the rows' own.

    Examples
    --------
    >>> import rport as r
    >>> r.print(r.dendro_data(r.hclust(r.dist([0, 9])), "triangle").segments)
        x y xend yend
    1 1.5 9    1    0
    2 1.5 9    2    0
    """
    tree = checked_dendrogram(model, "model")
    if any(attributes.keys() & {"edgetext", "nodePar"} for attributes in tree.attributes):
        depart("R tries to draw the nodes' symbols and texts, and may have no plot", R_FAILS)
    segments, below = branch_segments(tree, choice(type, "type", ("rectangle", "triangle")))
    by_parent = np.argsort(_nodes.parents(tree.size)[below], kind="stable")
    labels = pd.DataFrame({"x": tree.left_edges()[tree.size == 1], "y": 0.0})
    labels["label"] = tree.ordered_labels.to_flat_index()
    source = "dendrogram" if isinstance(model, Dendrogram) else "hclust"
    segments = segments.iloc[by_parent].reset_index(drop=True)
    return DendroData(segments, labels, None, source, tree.labels is None)
