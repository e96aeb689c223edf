"""dendextend's ``as.ggdend``."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, choice
from rport._core.registry import r_function
from rport._core.result import component, result
from rport._format.shown import ListResult
from rport.dendextend._looks import of_one_type
from rport.graphics.branches import branch_segments
from rport.stats._dendrogram_in_r import plain_values
from rport.stats._rows import edited, with_r_labels
from rport.stats.dendrogram import Dendrogram, checked_dendrogram, texts_of
from rport.stats.tree import TreeLike

if TYPE_CHECKING:
    import plotnine as p9


@result
class GGDend(ListResult):
    """A tree as tables for a plotting library: the result of `as_ggdend`.

    Attributes
    ----------
    segments : DataFrame
        `x`, `y`, `xend` and `yend` of each straight line, with its `col`, `lwd` and `lty`.
    labels : DataFrame
        `x`, `y`, `label`, `col` and `cex` of each leaf, from left to right.
    nodes : DataFrame
        `x`, `y`, `pch`, `cex`, `col`, `members`, `midpoint`, `height` and `leaf` of each node.

    Notes
    -----
    A look that the tree does not set is NaN. R's ``ggplot(ggd)`` is ``ggd.ggplot()``.

    Examples
    --------
    >>> import rport as r
    >>> r.as_ggdend(r.hclust(r.dist({"a": 0, "b": 9, "c": 1}))).labels["label"].tolist()
    ['b', 'a', 'c']
    """

    r_class: ClassVar[tuple[str, ...]] = ("ggdend",)

    segments: pd.DataFrame = component(held_as="data.frame")
    labels: pd.DataFrame = component(held_as="data.frame")
    nodes: pd.DataFrame = component(held_as="data.frame")
    _texts: tuple[str, ...] | None = None  # R's row numbers, for a tree without labels.

    def as_in_r(self) -> "GGDend":
        texts = self._texts or texts_of(self.labels["label"].tolist())
        return edited(self, labels=self.labels.assign(label=_in_order(texts)))

    def ggplot(
        self,
        segments: bool = True,
        labels: bool = True,
        nodes: bool = True,
        horiz: bool = False,
        offset_labels: float = 0,
    ) -> "p9.ggplot":
        """A plotnine plot of the parts asked for. The labels are moved up by `offset_labels`."""
        from rport.dendextend._ggplot import draw  # plotnine takes a second to import.

        shown = {"segments": segments, "labels": labels, "nodes": nodes}
        parts = {name: self.as_in_r()[name] for name, on in shown.items() if as_bool(on, name)}
        return draw(parts, as_bool(horiz, "horiz"), offset_labels)


@r_function("dendextend", "as.ggdend", adapt=with_r_labels)
def as_ggdend(
    dend: TreeLike,
    type: Literal["rectangle", "triangle"] | str = "rectangle",
    edge_root: bool = False,
) -> GGDend:
    """Return a tree's lines, labels and nodes as tables, with their colours and styles.

    R: ``ggplot(as.ggdend(dend))``. rport: ``r.as_ggdend(dend).ggplot()``.

    Parameters
    ----------
    dend : Dendrogram
        A dendrogram, or any other tree.
    type : {"rectangle", "triangle"}
        Whether a branch turns a corner, or goes straight to its parent.
    edge_root : bool, default False
        Has no effect, as in R.

    Returns
    -------
    GGDend
        The three tables.

    Examples
    --------
    >>> import rport as r
    >>> dend = r.color_branches(r.hclust(r.dist([0, 9, 1])), k=2, col=["red", "blue"])
    >>> r.as_ggdend(dend, "triangle").segments["col"].tolist()
    ['red', 'blue', 'blue', 'blue']
    """
    tree = checked_dendrogram(dend)
    if len(tree.size) == 1:
        raise ValueError("`dend` is a single leaf, and so has no lines")
    segments, below = branch_segments(tree, choice(type, "type", ("rectangle", "triangle")))
    segments = segments.assign(**_looks(tree, "edgePar", ("col", "lwd", "lty"), below))

    leaves, every = np.flatnonzero(tree.size == 1), np.arange(len(tree.size))
    labels = pd.DataFrame({"x": tree.left_edges()[leaves], "y": tree.height[leaves]})
    labels["label"] = _in_order(tree.ordered_labels.tolist())
    labels = labels.assign(**_looks(tree, "nodePar", ("lab.col", "lab.cex"), leaves))

    nodes = pd.DataFrame({"x": tree.positions(), "y": tree.height}).assign(
        **_looks(tree, "nodePar", ("pch", "cex", "col"), every),
        members=tree.members,
        midpoint=tree.midpoint,
        height=tree.height,
        leaf=pd.array([True if size == 1 else None for size in tree.size], dtype="boolean"),
    )
    return GGDend(
        segments, labels, nodes, None if tree.labels is not None else (*tree.label_texts(),)
    )


def _looks(tree: Dendrogram, group: str, names: tuple[str, ...], nodes: Any) -> dict[str, Any]:
    return {
        name.removeprefix("lab."): pd.Series(
            of_one_type(plain_values(tree.looks(group, name)[nodes]))
        )
        for name in names
    }


def _in_order(labels: Any) -> pd.Categorical:
    codes, levels = pd.factorize(pd.Series(list(labels)))
    return pd.Categorical.from_codes(codes, levels)
