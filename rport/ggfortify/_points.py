"""The table behind `autoplot`: two scaled components, the data, and the other components."""

from typing import Any

import numpy as np
import pandas as pd

from rport._core.errors import R_FAILS, RefusedError, depart
from rport._core.labels import names_of
from rport._format.values import symbol
from rport.factoextra._tables import bind_columns, observed
from rport.generics import Ordination, as_ordination, as_partition
from rport.graphics.labels import label_texts
from rport.stats.prcomp import prcomp

_CENTRES = ("centers", "medoids")


def clustered(fit: Any, data: Any) -> tuple[Any, pd.DataFrame]:
    """The PCA of the variables that were clustered, and the data with the column "cluster"."""
    partition = as_partition(fit, "object")
    clusters = pd.DataFrame({"cluster": partition.cluster.astype("category")})
    data = observed(partition, data)
    table = bind_columns(data, clusters, "V")
    held = [partition.data, *(fit[name] for name in _CENTRES if name in fit)]
    tables = (part for part in held if isinstance(part, pd.DataFrame))
    variables = next((names_of(part.columns) for part in tables), None)
    if variables is None:
        depart("R needs the names of the variables that were clustered", R_FAILS)
        return prcomp(table.select_dtypes("number")), table
    given = bind_columns(data, clusters[[]], "V")  # A variable may be named "cluster" too.
    if len(absent := variables.difference(given.columns)):
        raise ValueError(f"`data` has no column {absent[0]!r}, which was clustered")
    return prcomp(given[variables]), table


def points_table(pca: Any, data: Any, axes: list[int], power: float) -> pd.DataFrame:
    """R's table. Its first two columns are drawn."""
    ordination = as_ordination(pca, "object")
    if (scores := ordination.scores) is None:
        raise ValueError("`object` has no scores: call `prcomp` with `retx=True`")
    units = np.ones(scores.shape[1])
    units[axes] = (ordination.sdev[axes] * np.sqrt(len(scores))) ** power
    rebuilt = _rebuilt(pca, ordination)
    if data is None:
        table = bind_columns(rebuilt, scores / units, "V")
    else:  # As in R, the fit supplies those of its variables that `data` lacks.
        taken = [*getattr(data, "columns", []), *scores.columns]
        lacking = rebuilt.drop(columns=taken, errors="ignore")
        table = bind_columns(data, pd.concat([lacking, scores / units], axis=1), "")
    table["rownames"] = label_texts(None, len(table), "data", names_of(table.index))
    names = (*getattr(data, "columns", ()), *rebuilt.columns)
    if any(symbol(name) != name for name in names if isinstance(name, str)):
        depart("R rewrites column names with spaces and the like, or fails", "data", R_FAILS)
    drawn = scores.columns[axes]
    return table[[*drawn, *table.columns.drop(drawn)]].rename(columns=str)


def require_true_values(pca: Any, used: list[Any]) -> None:
    """Refuse to show a variable that was rebuilt from too few components."""
    ordination = as_ordination(pca)
    if len(ordination.sdev) == ordination.loadings.shape[1]:
        return
    if rebuilt := [name for name in used if name in ordination.loadings.index]:
        raise RefusedError(
            f"the fit has dropped components, so it holds only an approximation of {rebuilt[0]!r}: "
            "pass the observations as `data`"
        )


def _rebuilt(pca: Any, ordination: Ordination) -> pd.DataFrame:
    """The data, from the scores. A fit that does not give its centres and scales yields none."""
    scores, loadings = ordination.scores, ordination.loadings
    assert scores is not None
    if "center" not in pca or "scale" not in pca:
        return pd.DataFrame(index=scores.index)
    values = scores.to_numpy() @ loadings.to_numpy().T
    if pca["scale"] is not False:
        values *= np.asarray(pca["scale"])
    if pca["center"] is not False:
        values += np.asarray(pca["center"])
    numbered = [f"V{j + 1}" for j in range(len(loadings))]
    names = numbered if names_of(loadings.index) is None else loadings.index
    return pd.DataFrame(values, scores.index, names)
