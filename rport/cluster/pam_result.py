"""The cluster package's class ``pam``, with its methods."""

from dataclasses import field
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from rport._core.labels import names_of
from rport._core.result import component, result
from rport._core.types import Floats, Ints
from rport._format import as_text, matrix_text, value_text, vector_text
from rport.cluster._measure import nearest_medoid
from rport.cluster._summaries import component_lines, silhouette_lines, summarised_as
from rport.cluster.dissimilarity import Dissimilarity, summary_lines
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.generics import Partition, as_partition, predict
from rport.stats._rows import by_cluster, edited


@result
class PAM(HoldsSilInfo):
    """The result of `pam`.

    Attributes
    ----------
    medoids : DataFrame or Index
        The medoids' rows, not standardized, under their own labels. For distances, their labels
        alone, so that ``df.loc[fit.medoids]`` finds them.
    id_med : array of int
        The medoids' row numbers, from 1.
    clustering : Series
        Each observation's cluster, numbered from 1 in order of first appearance, with the index of
        the data.
    objective : Series
        The mean distance to the medoid after the "build" and after the "swap".
    isolation : Series
        For each cluster: "L*" if its diameter is below its separation, "L" if each member is nearer
        to all members than to any outsider, and else "no".
    clusinfo : DataFrame
        Each cluster's size, max_diss, av_diss, diameter and separation.
    silinfo : SilInfo or None
        The silhouette, or None for one cluster.
    diss : Dissimilarity or None
        The distances, if they were kept.
    call : str or None
        The call that made it.
    data : DataFrame or None
        The table as it was clustered, if it was kept.

    Notes
    -----
    ``r.summary(fit)`` prints every component, and ``r.silhouette(fit)`` can be plotted.

    Examples
    --------
    >>> import rport as r
    >>> fit = r.pam(r.dist([0, 1, 2, 10, 11, 12]), 2)
    >>> fit.medoids.tolist(), fit.id_med.tolist()
    ([1, 4], [2, 5])
    """

    r_class: ClassVar[tuple[str, ...]] = ("pam", "partition")

    medoids: pd.DataFrame | pd.Index = component(rows=True)
    id_med: Ints
    clustering: pd.Series = component(rows=True)
    objective: pd.Series
    isolation: pd.Series
    clusinfo: pd.DataFrame
    silinfo: SilInfo | None
    diss: Dissimilarity | None
    call: str | None
    data: pd.DataFrame | None = component(
        optional=True, rows=True, held_as="matrix named last", default=None
    )
    # For `predict`. A fit that was read from R's file has neither.
    _metric: str | None = field(default=None, kw_only=True)
    _scaling: dict[str, Floats] | None = field(default=None, kw_only=True)
    _given: Dissimilarity | None = field(default=None, kw_only=True)  # For `clusplot`.

    def as_in_r(self) -> Self:
        """Medoids without names are R's bare rows or, for distances, its row numbers."""
        medoids: Any = self.medoids
        has_names = self._labels() is not None
        if isinstance(medoids, pd.DataFrame):
            if not has_names:
                medoids = medoids.reset_index(drop=True)
            elif names_of(medoids.index) is None:  # These labels only look like the default index.
                medoids = medoids.rename(index=str)
        elif isinstance(medoids, pd.Index) and not has_names and medoids.dtype.kind == "i":
            medoids = medoids.to_numpy() + 1
        return edited(super().as_in_r(), medoids=medoids)

    def from_r(self) -> Self:
        medoids, isolation = self._labelled_medoids(), by_cluster(self.isolation)
        return edited(super().from_r(), medoids=medoids, isolation=isolation)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if not isinstance(self.medoids, pd.Index):  # 0.1.0 kept them as R does.
            self.medoids = self._labelled_medoids()

    def _labelled_medoids(self) -> pd.DataFrame | pd.Index:
        """R's `medoids`, with the default index's labels if the observations have no names."""
        if self._labels() is not None:
            return self.medoids
        positions = pd.Index(np.atleast_1d(self.id_med).astype(np.int64) - 1)
        if not isinstance(self.medoids, pd.DataFrame):
            return positions
        is_bare = names_of(self.medoids.index) is None and len(self.medoids) == len(positions)
        return self.medoids.set_axis(positions) if is_bare else self.medoids

    def _text(self, digits: int | None = None) -> str:
        if isinstance(self.medoids, pd.DataFrame):
            rows, columns = (names_of(axis) for axis in self.medoids.axes)
            names = [""] * self.medoids.shape[1] if columns is None else columns
            table = np.column_stack([self.id_med, self.medoids])
        else:
            rows, names = None, [""]
            are_numbers = not isinstance(self.medoids, pd.Index) and is_numeric_dtype(
                np.asarray(self.medoids)
            )
            medoids = self.medoids if are_numbers else as_text(self.medoids)
            table = np.column_stack([self.id_med, np.asarray(medoids, dtype=object)])
            table = table.astype(int if are_numbers else str)
        return "\n".join(
            [
                *("Medoids:", matrix_text(table, rows, pd.Index(["ID", *names]), digits)),
                *("Clustering vector:", value_text(self.clustering)),
                *("Objective function:", value_text(self.objective, digits)),
                *self._details(digits),
                *component_lines(self),
            ]
        )

    def _details(self, digits: int | None) -> list[str]:
        return []


@summarised_as(PAM)
@result
class PAMSummary(PAM):
    """The result of ``summary(pam(...))``: the components of `PAM`, printed in full.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.pam([0, 1, 2, 10, 11, 12], 2))
    Medoids:
    ...
    Average silhouette width of total data set:
    [1] 0.8656566
    ...
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.pam",)

    def _details(self, digits: int | None) -> list[str]:
        lines = ["\nNumerical information per cluster:", value_text(self.clusinfo, digits)]
        lines.append("\nIsolated clusters:")
        for kind in ("L", "L*"):
            names = np.array(self.isolation.index[self.isolation == kind], dtype=str)
            lines.append(f" {kind}-clusters: {vector_text(names, quote=False)}")
        return lines + silhouette_lines(self.silinfo, digits) + summary_lines(self.diss, digits)


predict.register(PAM)(nearest_medoid)


@as_partition.register(PAM)
def _as_partition(x: PAM, name: str = "object") -> Partition:
    return Partition(x.clustering, x.data, x.silinfo)
