"""The results of `hcut` and `eclust` with the cluster package's trees."""

from typing import Any, ClassVar, Self

import pandas as pd

from rport._core.result import component, result
from rport._core.types import Ints
from rport.cluster.agnes import Agnes
from rport.cluster.clusgap import ClusGap
from rport.cluster.diana import Diana
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.cluster.twins import Twins
from rport.generics import Partition, as_partition
from rport.stats._rows import edited

_ADDED = ("cluster", "nbclust", "silinfo", "size", "data", "gap_stat")


class _CutTwins(HoldsSilInfo, Twins):
    """R's clusters of these trees have no names. rport's have the observations' labels."""

    cluster: pd.Series
    data: Any

    def keys(self) -> list[str]:
        names = super().keys()  # `data` is declared with the tree, but R adds it with the cut.
        if self._key_order:
            return names
        own = [name for name in names if name not in _ADDED and name in self.r_names()]
        return list(dict.fromkeys([*own, *(name for name in _ADDED if name in names), *names]))

    def as_in_r(self) -> Self:
        return edited(super().as_in_r(), cluster=self.cluster.reset_index(drop=True))

    def from_r(self) -> Self:
        labelled = edited(self, cluster=self.cluster.set_axis(self.row_order()))
        return HoldsSilInfo.from_r(labelled)


@result
class HCutAgnes(_CutTwins, Agnes):
    """The result of `hcut` or `eclust` with "agnes". It has the components of `Agnes` too.

    Attributes
    ----------
    cluster, nbclust, silinfo, size, data, gap_stat
        As in `HCut`.

    Examples
    --------
    >>> import rport as r
    >>> r.hcut(r.dist({"a": 0, "b": 9, "c": 1}), 2, hc_func="agnes").cluster.to_dict()
    {'a': 1, 'b': 2, 'c': 1}
    """

    r_class: ClassVar[tuple[str, ...]] = ("agnes", "twins", "hcut")

    cluster: pd.Series = component(kw_only=True)
    nbclust: int = component(kw_only=True)
    silinfo: SilInfo | None = component(optional=True, default=None)
    size: Ints = component(kw_only=True)
    data: Any = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)


@result
class HCutDiana(_CutTwins, Diana):
    """The result of `hcut` or `eclust` with "diana". It has the components of `Diana` too.

    Attributes
    ----------
    cluster, nbclust, silinfo, size, data, gap_stat
        As in `HCut`.

    Examples
    --------
    >>> import rport as r
    >>> r.hcut(r.dist({"a": 0, "b": 9, "c": 1}), 2, hc_func="diana").cluster.to_dict()
    {'a': 1, 'b': 2, 'c': 1}
    """

    r_class: ClassVar[tuple[str, ...]] = ("diana", "twins", "hcut")

    cluster: pd.Series = component(kw_only=True)
    nbclust: int = component(kw_only=True)
    silinfo: SilInfo | None = component(optional=True, default=None)
    size: Ints = component(kw_only=True)
    data: Any = component(kw_only=True)
    gap_stat: ClusGap | None = component("gap_stat", optional=True, default=None)


@as_partition.register(_CutTwins)
def _as_partition(x: _CutTwins, name: str = "object") -> Partition:
    return Partition(x.cluster, x.data, x.silinfo)
