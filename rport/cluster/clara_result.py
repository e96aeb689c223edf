"""The cluster package's class ``clara``, with its methods."""

from dataclasses import field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rport._core.labels import names_of
from rport._core.result import component, result
from rport._core.types import Floats, Ints
from rport._format import as_text, value_text, vector_text
from rport._format.structure import str_text
from rport.cluster._measure import nearest_medoid
from rport.cluster._summaries import component_lines, number_text, summarised_as
from rport.cluster.dissimilarity import Dissimilarity, summary_lines
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.generics import Partition, as_partition, predict
from rport.stats._rows import edited


@result
class Clara(HoldsSilInfo):
    """The result of `clara`.

    Attributes
    ----------
    sample : Index
        The labels of the rows of the best sample.
    medoids : DataFrame or None
        The medoids' rows, not standardized, under their own labels, if they were kept.
    i_med : array of int
        The medoids' row numbers, from 1.
    clustering : Series
        Each observation's cluster, counted from 1, with the index of the data.
    objective : float
        The mean distance of all observations from their medoids.
    clusinfo : DataFrame
        Each cluster's size, max_diss, av_diss and isolation, which is max_diss over the distance
        from its medoid to the nearest other one.
    diss : Dissimilarity
        The distances within the best sample.
    call : str or None
        The call that made it.
    silinfo : SilInfo or None
        The silhouette of the best sample, or None for one cluster.
    data : DataFrame or None
        The table as it was clustered, if it was kept.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.clara([0, 1, 2, 10, 11, 12], 2)
    >>> fit.medoids.index.tolist(), fit.i_med.tolist()
    ([1, 4], [2, 5])
    """

    r_class: ClassVar[tuple[str, ...]] = ("clara", "partition")

    sample: pd.Index | Ints = component(rows=True)
    medoids: pd.DataFrame | None = component(rows=True)
    i_med: Ints
    clustering: pd.Series = component(rows=True)
    objective: float
    clusinfo: pd.DataFrame
    diss: Dissimilarity | None
    call: str | None
    silinfo: SilInfo | None = component(optional=True, default=None)
    data: pd.DataFrame | None = component(optional=True, rows=True, default=None)
    # With `stand`, the columns' centres and scales. `data` has them only if it is kept.
    _scaling: dict[str, Floats] | None = field(default=None, kw_only=True)
    _metric: str | None = field(default=None, kw_only=True)

    def as_in_r(self) -> Self:
        """Without names, R lists the sample's row numbers and leaves the medoids' rows bare."""
        sample: Any = self.sample
        medoids = self.medoids
        if self._labels() is None:
            sample = np.asarray(sample) + 1 if isinstance(sample, pd.Index) else sample
            medoids = None if medoids is None else medoids.reset_index(drop=True)
        else:
            sample = pd.Index(as_text(sample))
            if medoids is not None and names_of(medoids.index) is None:
                medoids = medoids.rename(index=str)  # These only look like the default index.
        return edited(super().as_in_r(), sample=sample, medoids=medoids)

    def from_r(self) -> Self:
        if self._labels() is not None:
            return self
        sample = pd.Index(np.asarray(self.sample).astype(np.int64) - 1)
        positions = pd.Index(np.atleast_1d(self.i_med).astype(np.int64) - 1)
        medoids = None if self.medoids is None else self.medoids.set_axis(positions)
        silinfo = self.silinfo
        if silinfo is not None:
            widths = silinfo.widths.set_axis(silinfo.widths.index.astype(np.int64) - 1)
            silinfo = edited(silinfo, widths=widths, _numbered=True)
        return edited(self, sample=sample, medoids=medoids, silinfo=silinfo)

    def _text(self, digits: int | None = None) -> str:
        sizes = " ".join(f"{size:.0f}" for size in self.clusinfo["size"])
        lines = [
            f"Call:\t {self.call} ",
            *("Medoids:", value_text(self.medoids, digits)),
            f"Objective function:\t {number_text(self.objective, digits)}",
            f"Clustering vector: \t{str_text(self.clustering, vec_len=7)}",
            f"Cluster sizes:\t    \t {sizes} ",
            *("Best sample:", vector_text(self.sample, quote=False)),
        ]
        return "\n".join(lines + component_lines(self))


@summarised_as(Clara)
@result
class ClaraSummary(Clara):
    """The result of ``summary(clara(...))``: the components of `Clara`, printed in full.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.clara([0, 1, 2, 10, 11, 12], 2))
    Object of class 'clara' from call:
    ...
    Average silhouette width of best sample: 0.8656566
    ...
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.clara",)

    def _text(self, digits: int | None = None) -> str:
        lines = [
            f"Object of class 'clara' from call:\n {self.call} ",
            *("Medoids:", value_text(self.medoids, digits)),
            f"Objective function:\t  {number_text(self.objective, digits)} ",
            *("Numerical information per cluster:", value_text(self.clusinfo, digits)),
        ]
        if (silinfo := self.silinfo) is not None:
            lines.append("Average silhouette width per cluster:")
            lines.append(value_text(silinfo.clus_avg_widths, digits))
            average = number_text(silinfo.avg_width, digits)
            lines.append(f"Average silhouette width of best sample: {average} ")
        lines += ["\nBest sample:", vector_text(self.sample, quote=False)]
        lines += ["Clustering vector:", value_text(self.clustering)]
        if silinfo is not None:
            lines.append("\nSilhouette plot information for best sample:")
            lines.append(value_text(silinfo.widths, digits))
        return "\n".join(lines + summary_lines(self.diss, digits) + component_lines(self))


predict.register(Clara)(nearest_medoid)


@as_partition.register(Clara)
def _as_partition(x: Clara, name: str = "object") -> Partition:
    return Partition(x.clustering, x.data, x.silinfo)
