"""The table or distances that `pam`, `agnes`, `diana` and `fanny` cluster, and what they keep."""

from functools import cached_property
from typing import Any

import pandas as pd

from rport._attributes import named_scaling, scaling_of, set_scaling
from rport._core.arguments import as_bool, as_int
from rport._core.errors import ExtraWarning, RefusedError, depart, warn
from rport._core.inputs import Matrix, frame, read_matrix, series
from rport._core.labels import read_labels
from rport._core.types import Floats
from rport.cluster._pam_input import BARE, as_distances, by_mean_deviation, largest, measure
from rport.cluster.dissimilarity import Dissimilarity
from rport.stats.distances import Dist, read_dist

KEEPS_DISTANCES_BELOW = 100  # Rows, from R's help pages.


class Observations:
    """The arguments `x`, `diss`, `metric` and `stand`. Nothing is measured until it is needed."""

    def __init__(self, x: Any, diss: Any, metric: str, stand: Any) -> None:
        self.x, self.metric, self.stand = x, metric, as_bool(stand, "stand")
        self.given: Dist | None = None
        if isinstance(x, Dist) if diss is None else as_bool(diss, "diss"):
            if self.stand or metric != "euclidean":
                warn("`metric` and `stand` have no effect, since `x` holds distances", ExtraWarning)
            self.given = x if isinstance(x, Dist) else as_distances(x)
            self.distances, self.n = read_dist(self.given, "x"), int(self.given.size)
            self.labels = read_labels(self.given.labels, self.n, "x.labels")
        else:
            self.raw = read_matrix(x)
            self.n, self.labels = len(self.raw.values), self.raw.index
            if "table" in getattr(x, "r_class", ()):
                depart('R\'s copies of a table keep the class "table"', "data", "medoids")

    @cached_property
    def scaled(self) -> tuple[Matrix, dict[str, Floats]]:
        """The table as it is clustered, and the centres and scales that `stand` used."""
        return by_mean_deviation(self.raw) if self.stand else (self.raw, {})

    @cached_property
    def distances(self) -> Floats:
        data, used = self.scaled
        return measure(data, self.metric, scaling_of(self.x) | used)

    @cached_property
    def largest(self) -> float:
        """The largest distance. Distances that cannot be added up are an error."""
        return largest(self.distances, self.n, self.labels)

    def require_dissimilarities(self) -> None:
        """Raise unless every distance is a finite number of 0 or more."""
        if self.largest < 0 or (self.given is not None and self.distances.min() < 0):
            raise RefusedError(
                "`x` holds negative distances, on which R's algorithm breaks down: turn "
                "similarities into distances first, and clip rounding errors at 0"
            )

    def kept_distances(self, keep: Any, by_default: bool = True) -> Dissimilarity | None:
        """The component `diss`, for the argument `keep_diss`."""
        by_default = by_default and self.n < KEEPS_DISTANCES_BELOW
        if not (by_default if keep is None else as_bool(keep, "keep_diss")):
            return None
        values = self.distances.copy()
        if self.given is None:
            return Dissimilarity(values, self.n, self.labels, **BARE, metric=self.metric)
        kept = Dissimilarity(**vars(self.given))
        kept.values = values
        return kept

    def few_given(self) -> Dissimilarity | None:
        """A copy of the given distances if they are few, for a `clusplot` of the result alone."""
        return None if self.given is None else self.kept_distances(None)

    def kept_data(
        self, keep: Any, names_scaling: bool = True, copy: Floats | None = None
    ) -> pd.DataFrame | None:
        """The component `data`, for the argument `keep_data`. `copy` saves making another."""
        if not (keep is None or as_bool(keep, "keep_data")) or self.given is not None:
            return None
        data, used = self.scaled
        kept = frame(
            data.values.copy(order="K") if copy is None else copy, self.labels, self.raw.columns
        )
        names = self.raw.columns if names_scaling else None
        set_scaling(kept, named_scaling(self.x) | {key: series(used[key], names) for key in used})
        return kept


def require_no_trace(level: Any) -> None:
    if as_int(level, "trace_lev", low=0):
        raise ValueError("`trace_lev` must be 0: rport does not print R's trace of the search")
