"""FactoMineR's class ``HCPC``."""

from dataclasses import field, replace
from typing import ClassVar, Self

import pandas as pd

from rport._core.errors import R_FAILS, depart
from rport._core.result import Result, component, result
from rport.factominer._files import File, write_tables
from rport.factominer.catdes import ClusterDescription
from rport.factominer.components import (
    Components,
    as_components,
    contents_text,
    rebuilt,
    with_r_numbers,
)
from rport.generics import Partition, as_ordination, as_partition
from rport.stats._rows import edited
from rport.stats.tree import HClust, as_hclust


@result
class HCPCResult(Result):
    """The result of `HCPC`.

    Attributes
    ----------
    data_clust : DataFrame
        The active rows of the data, with their clusters "1", "2", ... in the categorical `clust`.
    desc_var, desc_axes : ClusterDescription or None
        The clusters described by the data's columns, and by the axes.
    desc_ind : Components or None
        `para` has each cluster's members nearest to its centre, and `dist` those farthest from the
        other centres.
    call : Components
        `X` has the coordinates and the clusters, in the tree's order of rows. `t` has the `tree`,
        the suggested `nb_clust`, and the inertia `within` 1, 2, ... clusters.

    Notes
    -----
    ``r.plot(fit, axes=(1, 2), choice="3D.map")`` draws the tree standing on the map, seen from an
    `angle`. The other choices are "tree", "map" and "bar". It also takes:

    - For the maps: `ind_names`, `centers_plot`, `draw_tree` (on the flat one), and `t_level`, which
      is "all", "centers" or the number of leaves of the part of the tree to draw.
    - For the tree: `rect` for boxes round the clusters, and `tree_barplot` for the inertia gains.
    - `max_plot`, the most bars, and `title`, `cex` and `ax`.

    ``r.print(fit, file="clusters.csv", sep=";")`` also writes all tables to one file.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.HCPC(r.PCA(r.datasets.load("USArrests"), ncp=3, graph=False), -1, graph=False)
    >>> fit.call.t.nb_clust, fit.data_clust.loc["Alaska", "clust"]
    (4, '4')
    """

    r_class: ClassVar[tuple[str, ...]] = ("HCPC",)
    drawn_by: ClassVar[str] = "rport.factominer.plot_hcpc:plot_hcpc"

    data_clust: pd.DataFrame = component(rows=True)
    desc_var: ClusterDescription | None = component(optional=True, default=None)
    desc_axes: ClusterDescription | None = component(optional=True, default=None)
    desc_ind: Components | None = component(optional=True, default=None)
    call: Components = field(default_factory=Components)
    # Whether the data have the default index, in whose place R has "1", "2", ....
    _numbered: bool = field(default=False, kw_only=True)

    def row_order(self) -> pd.Index:
        return self.data_clust.index

    def as_in_r(self) -> Self:
        if not self._numbered:
            return self
        return edited(rebuilt(self, with_r_numbers), _numbered=False)

    def from_r(self) -> Self:
        return edited(self, desc_ind=as_components(self.desc_ind), call=as_components(self.call))

    def _text(self, file: File | None = None, sep: str = ";") -> str:
        rows = [("$data.clust", "dataset with the cluster of the individuals")]
        if self.desc_var is not None:
            rows.append(("$desc.var", "description of the clusters by the variables"))
            if self.desc_var.quanti_var is not None:
                rows += _BY_NUMBERS
            if self.desc_var.test_chi2 is not None:
                rows += _BY_CATEGORIES
        if self.desc_axes is not None:
            rows.append(("$desc.axes", "description of the clusters by the dimensions"))
            if self.desc_axes.quanti_var is not None:
                rows += _BY_AXES
        heading = "**Results for the Hierarchical Clustering on Principal Components**"
        contents = contents_text(heading, rows + _ALWAYS)
        if file is None:
            return contents
        depart("R fails part of the way through writing the file", R_FAILS)
        fit = edited(self.as_in_r())
        if fit.desc_ind is not None:  # As tables, which are written with the members' names.
            fit.desc_ind = rebuilt(fit.desc_ind, lambda members: members.to_frame("distance"))
        return f"{contents}\n{write_tables(fit, file, sep)}"


_BY_NUMBERS = [
    ("$desc.var$quanti.var", "description of the cluster var. by the continuous var."),
    ("$desc.var$quanti", "description of the clusters by the continuous var."),
]
_BY_CATEGORIES = [
    ("$desc.var$test.chi2", "description of the cluster var. by the categorical var."),
    ("$desc.axes$category", "description of the clusters by the categories."),
]
_BY_AXES = [
    ("$desc.axes$quanti.var", "description of the cluster var. by the axes"),
    ("$desc.axes$quanti", "description of the clusters by the axes"),
]
_ALWAYS = [
    ("$desc.ind", "description of the clusters by the individuals"),
    ("$desc.ind$para", "parangons of each clusters"),
    ("$desc.ind$dist", "specific individuals"),
    ("$call", "summary statistics"),
    ("$call$t", "description of the tree"),
]


@as_hclust.register(HCPCResult)
def _as_hclust(x: HCPCResult) -> HClust:
    return x.call.t.tree


@as_partition.register(HCPCResult)
def _as_partition(x: HCPCResult, name: str = "object") -> Partition:
    table = x.call.X
    coord = table.iloc[:, :-1]
    axes = replace(as_ordination(x.call.t.res), scores=coord)
    return Partition(table.iloc[:, -1].astype(int), coord, ordination=axes)
