"""The gap statistic under factoextra's names for its arguments, and the k that it picks."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rport._core.arguments import as_int
from rport.cluster.clusgap import ClusGap, clusGap
from rport.cluster.max_se import maxSE


def gap_statistic(
    x: Any,
    function: Callable[..., Any],
    k_max: int,
    nboot: int,
    verbose: bool | None,
    arguments: dict[str, Any],
) -> ClusGap:
    # One reference set would give no standard errors to choose by.
    k_max, nboot = as_int(k_max, "k_max", 2), as_int(nboot, "nboot", 2)
    return clusGap(x, function, k_max, nboot, verbose=verbose, **arguments)


def best_k(table: pd.DataFrame, rule: Mapping[str, Any] | None, name: str) -> int:
    """The k that `maxSE` picks from a gap table. `rule` holds its `method` and `SE_factor`."""
    rule = {} if rule is None else rule
    if not isinstance(rule, Mapping) or rule.keys() - {"method", "SE_factor", "SE.factor"}:
        raise TypeError(
            f'`{name}` must be a dict such as {{"method": "firstSEmax", "SE_factor": 1}}, '
            f"not {rule!r}"
        )
    options = {key.replace(".", "_"): value for key, value in rule.items()}
    return maxSE(table["gap"], table["SE.sim"], **options)
