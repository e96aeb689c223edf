"""The typical and the extreme members of the clusters of an `HCPC`."""

from collections.abc import Callable
from dataclasses import field
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rport._core.call import RCall
from rport._core.inputs import series
from rport._core.layout import Layout, Stored
from rport._core.options import settings
from rport._core.result import result
from rport._core.types import Floats, Ints
from rport._format import value_text
from rport.base.margins import colMeans
from rport.factominer.components import Components, read_parts
from rport.stats._rows import edited


@result
class ByCluster(Components):
    """R's ``by``: under "1", "2", ..., some members of that cluster with their distances.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.HCPC(r.PCA(r.datasets.load("USArrests"), graph=False), 4, graph=False)
    >>> fit.desc_ind.para["1"].index[0]
    'South Dakota'
    """

    r_class: ClassVar[tuple[str, ...]] = ("by",)

    # The clusters of one row that R lists as a data frame, and those whose row it does not name.
    _framed: tuple[str, ...] = field(default=(), kw_only=True)
    _nameless: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        is_by_cluster = [getattr(axis, "name", None) for axis in stored.axes()] == ["Cluster"]
        if not is_by_cluster or (found := read_parts(cls(), stored)) is None:
            return None
        for name, part in zip(found.keys(), stored.items(), strict=True):
            if "names" not in part.attribute_names:
                found._nameless += (name,)
            if isinstance(found[name], pd.DataFrame):
                found._framed += (name,)
                label = "" if name in found._nameless else found[name].columns[0]
                found[name] = series(found[name].to_numpy()[0], pd.Index([label]))
            elif isinstance(found[name], float):
                found[name] = series(np.array([found[name]]))
        return found

    def with_rows(self, convert: Callable[[pd.Index], pd.Index]) -> Self:
        """For `row_numbers`. The labels are doubled, so that 0 and 1 are no default index."""
        twin = edited(self)
        for name in self:
            twin[name] = self[name].set_axis(convert(self[name].index.repeat(2))[::2])
        return twin

    def to_layout(self) -> Layout:
        names = self.keys()
        attributes = {
            "dim": len(names),
            "dimnames": Layout({"Cluster": np.array(names)}),
            "call": RCall("by.data.frame()"),
        }
        return Layout([self._layout_of(name) for name in names], attributes)

    def _text(self) -> str:
        rule = "-" * int(0.75 * settings.width)
        return f"\n{rule} \n".join(f"Cluster: {name}\n{self._text_of(name)}" for name in self)

    def _layout_of(self, name: str) -> Layout:
        distances, is_nameless = self[name], name in self._nameless
        if name not in self._framed:
            return Layout(distances.to_numpy() if is_nameless else distances)
        columns = [Layout(0.0)] if is_nameless else {str(distances.index[0]): 0.0}
        return Layout(columns, {"class": "data.frame", "row.names": ""})

    def _text_of(self, name: str) -> str:
        distances, is_nameless = self[name], name in self._nameless
        if name not in self._framed:
            return value_text(distances.to_numpy() if is_nameless else distances)
        return value_text((distances.set_axis([""]) if is_nameless else distances).to_frame("").T)


def cluster_means(points: Floats, codes: Ints) -> Floats:
    """R's sums, on whose last bits the order of two equally distant members hangs."""
    return np.array([colMeans(points[codes == j]) for j in range(codes.max() + 1)])


def members(coord: pd.DataFrame, codes: Ints, metric: str, count: int) -> Components:
    """Each cluster's members nearest to its centre, and those farthest from every other centre."""
    from scipy.spatial.distance import cdist

    points = coord.to_numpy(dtype=np.float64)
    centres = cluster_means(points, codes)
    distances = cdist(points, centres, "cityblock" if metric == "manhattan" else metric)
    alone = tuple(str(j + 1) for j in np.flatnonzero(np.bincount(codes) == 1))
    nameless = alone if points.shape[1] == 1 else ()
    typical, extreme = ByCluster(_framed=alone, _nameless=nameless), ByCluster(_nameless=nameless)
    for j in range(len(centres)):
        rows = np.flatnonzero(codes == j)
        to_own = distances[rows, j]
        to_others = np.delete(distances[rows], j, axis=1).min(axis=1)
        for listed, values, key in ((typical, to_own, to_own), (extreme, to_others, -to_others)):
            first = np.argsort(key, kind="stable")[:count]
            listed[str(j + 1)] = series(values[first], coord.index[rows[first]])
    return Components.of({"para": typical, "dist": extreme})
