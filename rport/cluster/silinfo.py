"""The component `silinfo`, which `pam`, `hcut` and `eclust` give their results."""

from dataclasses import field
from typing import Any, Self

import numpy as np
import pandas as pd

from rport._core.inputs import frozen
from rport._core.labels import names_of
from rport._core.result import Result, component, result
from rport._core.types import Floats, Ints
from rport._format.shown import ListResult
from rport._kernels.extended import long_mean
from rport.cluster.silhouette_result import COLUMNS, Silhouette, read_silhouette, silhouette_order
from rport.generics import as_partition
from rport.stats._rows import edited, positions_of, r_numbers


@result
class SilInfo(ListResult):
    """The silhouette that a clustering keeps: its widths and their averages.

    Attributes
    ----------
    widths : DataFrame
        The columns cluster, neighbor and sil_width, sorted by cluster and then by falling width.
        Each row has its observation's own label. Under a default index, R's print-out shows the
        rows' numbers from 1 instead.
    clus_avg_widths : array of float
        The mean width in each cluster.
    avg_width : float
        The mean width of all observations.

    Examples
    --------
    >>> import rport as r
    >>> r.pam([1, 0, 5], 2).silinfo.widths["sil_width"].to_dict()
    {1: 0.8, 0: 0.75, 2: 0.0}
    """

    widths: pd.DataFrame = component(rows=True)
    clus_avg_widths: Floats
    avg_width: float
    # Whether the labels are those of the default index, which R replaces with row numbers.
    _numbered: bool = field(default=False, kw_only=True)

    def as_in_r(self) -> Self:
        if not self._numbered:
            return self
        widths = self.widths.set_axis(r_numbers(self.widths.index))
        return edited(self, widths=widths, _numbered=False)

    def by_position(self) -> Self:
        """The inverse of `as_in_r`, for observations that are known to have no names in R."""
        positions = None if self._numbered else positions_of(self.widths.index.astype(str))
        if positions is None:
            return self
        return edited(self, widths=self.widths.set_axis(positions), _numbered=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # 0.1.0 kept R's numbers, as text.
        if "_numbered" not in state and self.widths.index.inferred_type == "string":
            vars(self).update(vars(self.by_position()))


class HoldsSilInfo(Result):
    """Put first among the bases of a partition that has the component `silinfo`.

    Only its clusters' index can tell whether the "1", "2", ... in R's `silinfo` are names.
    """

    silinfo: SilInfo | None

    def as_in_r(self) -> Self:
        found = super().as_in_r()
        return found if self.silinfo is None else edited(found, silinfo=self.silinfo.as_in_r())

    def from_r(self) -> Self:
        found = super().from_r()
        if self.silinfo is None or self._labels() is not None:
            return found
        return edited(found, silinfo=self.silinfo.by_position())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        labels = self._labels()
        if self.silinfo is not None and labels is not None and labels.inferred_type == "string":
            # Should the names be "1" to "n", a `SilInfo` of 0.1.0 has taken them for R's numbers.
            self.silinfo = self.silinfo.as_in_r()

    def _labels(self) -> pd.Index | None:
        return names_of(pd.Series(as_partition(self).cluster).index)


def silinfo_of(sil: Silhouette) -> SilInfo:
    """factoextra's `silinfo`: `widths` is a data frame, and the averages are R's ``mean``."""
    cluster, neighbor, width = read_silhouette(sil, "sil")
    index = pd.Series(sil.cluster).index
    order = silhouette_order(cluster, width)
    cluster, width = cluster[order], width[order]
    columns = (pd.Categorical(cluster), neighbor[order], width)
    return SilInfo(
        pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index=index[order]),
        np.array([long_mean(frozen(group)) for group in _groups(width, cluster)]),
        long_mean(frozen(width)),
        _numbered=names_of(index) is None or index.equals(sil._positions),
    )


def _groups(values: Floats, sorted_cluster: Ints) -> list[Floats]:
    return np.split(values, np.flatnonzero(np.diff(sorted_cluster)) + 1)
