"""The cluster package's class ``fanny``, with its methods."""

from dataclasses import field
from typing import ClassVar

import numpy as np
import pandas as pd

from rport._core import allow
from rport._core.labels import names_of
from rport._core.options import settings
from rport._core.result import component, result
from rport._format import matrix_text, value_text
from rport.cluster._summaries import component_lines, silhouette_lines, summarised_as
from rport.cluster.dissimilarity import Dissimilarity, summary_lines
from rport.cluster.silinfo import HoldsSilInfo, SilInfo
from rport.generics import Partition, as_partition


@result
class Fanny(HoldsSilInfo):
    """The result of `fanny`.

    Attributes
    ----------
    membership : DataFrame
        A row for each observation, and a column for each cluster. Each row adds up to 1.
    coeff : Series
        Dunn's partition coefficient, "dunn_coeff", from 1/k for complete fuzziness to 1 for a hard
        clustering, and its "normalized" form from 0 to 1.
    memb_exp : float
        The power of the memberships in the objective.
    clustering : Series
        The cluster of each observation's largest membership, counted from 1.
    k_crisp : int
        The number of clusters in `clustering`, which may be less than k.
    objective : Series
        The "objective" that was reached, and the "tolerance".
    convergence : Series
        The "iterations", or -1 if there were too few; whether it "converged"; and "maxit".
    diss : Dissimilarity or None
        The distances, if they were kept.
    call : str or None
        The call that made it.
    silinfo : SilInfo or None
        The silhouette of `clustering`. None for one cluster, and with `cluster_only`.
    data : DataFrame or None
        The table as it was clustered, if it was kept.

    Examples
    --------
    >>> import rport as r
    >>> r.fanny([0, 1, 2, 10, 11, 12], 2).clustering.tolist()
    [1, 1, 1, 2, 2, 2]
    """

    r_class: ClassVar[tuple[str, ...]] = ("fanny", "partition")
    # Each iteration adds n k results of pow to running sums, which carry another C library's last
    # bits on. So the bound is that of a sum, and not that of one power.
    r_allows: ClassVar = (
        allow.sums("membership", "coeff", at_least=1),
        allow.sums("objective"),
    )

    membership: pd.DataFrame = component(rows=True)
    coeff: pd.Series
    memb_exp: float
    clustering: pd.Series = component(rows=True)
    k_crisp: int
    objective: pd.Series
    convergence: pd.Series
    diss: Dissimilarity | None
    call: str | None
    silinfo: SilInfo | None = component(optional=True, default=None)
    data: pd.DataFrame | None = component(optional=True, rows=True, default=None)
    _given: Dissimilarity | None = field(default=None, kw_only=True)  # For `clusplot`.

    def _text(self, digits: int | None = None) -> str:
        n, k = self.membership.shape
        facts = {"m.ship.expon.": self.memb_exp, **self.objective, **self.convergence, "n": n}
        shown = settings.digits if digits is None else digits
        cells = [f"{value:{shown + 1}.{shown}g}" for value in facts.values()]
        cells = [cell.replace("inf", "Inf").replace("nan", "NaN") for cell in cells]
        width = max(map(len, cells))
        title = "Fuzzy Clustering object of class 'fanny' :"
        lines = [f"{title}{'':{len('m.ship.expon.') + 1 + width}}"]
        lines += [f"{name:<13} {cell:<{width}}" for name, cell in zip(facts, cells, strict=True)]
        percent = np.round(100 * self.membership.to_numpy())
        lines.append("Membership coefficients (in %, rounded):")
        lines.append(matrix_text(percent, names_of(self.membership.index), None, digits))
        lines += ["Fuzzyness coefficients:", value_text(self.coeff, digits)]
        lines += ["Closest hard clustering:", value_text(self.clustering)]
        if self.k_crisp < k:
            lines.append(f"k_crisp (= {self.k_crisp:.0f}) < k !!")
        return "\n".join(lines + self._details(digits) + component_lines(self))

    def _details(self, digits: int | None) -> list[str]:
        return []


@summarised_as(Fanny)
@result
class FannySummary(Fanny):
    """The result of ``summary(fanny(...))``: the components of `Fanny`, printed in full.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.fanny([0, 1, 2, 10, 11, 12], 2))
    Fuzzy Clustering object of class 'fanny' :
    ...
    Average silhouette width of total data set:
    [1] 0.8656566
    ...
    """

    r_class: ClassVar[tuple[str, ...]] = ("summary.fanny",)

    def _details(self, digits: int | None) -> list[str]:
        return silhouette_lines(self.silinfo, digits) + summary_lines(self.diss, digits)


@as_partition.register(Fanny)
def _as_partition(x: Fanny, name: str = "object") -> Partition:
    return Partition(x.clustering, x.data, x.silinfo)
