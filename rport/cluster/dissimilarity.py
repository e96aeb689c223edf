"""The cluster package's class ``dissimilarity``, with its summary."""

from dataclasses import field
from typing import Any, ClassVar, Self

import pandas as pd

from rport._core.layout import Stored
from rport._core.options import settings
from rport._core.result import Result, component, result
from rport.base.summary import Summary, require_known, summary
from rport.stats.distances import Dist


@result
class Dissimilarity(Dist):
    """The `Dist` that `daisy` returns, and that fits such as those of `pam` and `agnes` keep.

    Attributes
    ----------
    metric : str
        The measure: "mixed" for Gower's, and "unspecified" if a fit was given a plain `Dist`.
    types : Index or None
        With Gower's measure, a letter for each variable: "I" interval, "N" nominal, "O" ordinal,
        "T" ratio taken as ordinal, "S" symmetric binary and "A" asymmetric binary.
    NA_message : str or None
        A note that some pair has no variable in common.

    Examples
    --------
    >>> import rport as r
    >>> kept = r.pam([0, 1, 5], 2).diss
    >>> kept.metric, kept.values.tolist()
    ('euclidean', [1.0, 5.0, 4.0])
    """

    r_class: ClassVar = ("dissimilarity", "dist")  # type: ignore[assignment]

    metric: str = "unspecified"
    types: pd.Index | None = None
    NA_message: str | None = None
    _labels_first: bool = field(default=False, kw_only=True)  # The order in R's `str`.

    @classmethod
    def from_layout(cls, stored: Stored) -> Self | None:
        d = super().from_layout(stored)
        if d is not None:
            d.diag, d.upper = stored.attribute("Diag", bool), stored.attribute("Upper", bool)
            d.metric = stored.attribute("Metric", str) or d.metric
            d.types = stored.attribute("Types", pd.Index)
            d.NA_message = stored.attribute("NA.message", str)
            names = stored.attribute_names
            d._labels_first = "Labels" in names[: names.index("Size")]
        return d

    def r_attributes(self) -> dict[str, Any]:
        found = super().r_attributes() | {"Metric": self.metric, "Types": self.types}
        found["NA.message"] = self.NA_message
        if self.diag is None:  # The cluster package made these distances itself.
            first = ["NA.message", *(["Labels"] if self._labels_first else ["Size", "Metric"])]
            found = dict.fromkeys(first) | found
        return {name: value for name, value in found.items() if value is not None}

    def _text(self) -> str:
        footer = _footer(self.metric, self.types, self.size)
        table = super()._text() if len(self) else "dissimilarity(0)"
        return f"Dissimilarities :\n{table}\n\n{footer}"


@result
class DissimilaritySummary(Result):
    """The result of ``summary(daisy(...))``.

    Attributes
    ----------
    summ : Summary
        The extremes, quartiles and mean of the dissimilarities.
    n, Size : int
        The numbers of pairs and of objects.
    Labels, Types : Index or None
        The objects' labels and the variables' types.
    Metric, NA_message : str or None
        As in `Dissimilarity`.

    Examples
    --------
    >>> import rport as r
    >>> r.summary(r.daisy([[0], [1], [5]]))
    3 dissimilarities, summarized :
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
      1.000   2.500   4.000   3.333   4.500   5.000
    Metric :  euclidean
    Number of objects : 3
    """

    r_class: ClassVar = ("summary.dissimilarity",)

    summ: Summary
    n: int
    NA_message: str | None = component(optional=True, default=None)
    Labels: pd.Index | None = component(optional=True, rows=True, default=None)
    Size: int = 0
    Metric: str | None = None
    Types: pd.Index | None = component(optional=True, default=None)

    def _text(self, digits: int | None = None) -> str:
        footer = _footer(self.Metric, self.Types, self.Size)
        return f"{self.n} dissimilarities, summarized :\n{self.summ._text(digits)}\n{footer}"


@summary.register(Dissimilarity)
def _summary(object: Dissimilarity, **arguments: Any) -> DissimilaritySummary:
    require_known(arguments, ("digits",), object)
    digits = arguments.get("digits", max(3, settings.digits - 2))
    found = DissimilaritySummary(summary(object.values, digits=digits), len(object))
    attributes = object.r_attributes()
    for name, value in attributes.items():
        found[name] = value
    found.set_key_order(["summ", "n", *attributes])
    return found


def summary_lines(d: Dissimilarity | None, digits: int | None) -> list[str]:
    """What the summary of a fit prints about the distances, if it kept them."""
    return [] if d is None else ["", _summary(d)._text(digits)]


def _footer(metric: str | None, types: pd.Index | None, size: int) -> str:
    listed = "" if types is None else f";  Types = {', '.join(types)} "
    return f"Metric :  {metric} {listed}\nNumber of objects : {int(size)}"
