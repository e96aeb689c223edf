"""Three of R's example data sets.

iris
    Anderson, E. (1935). The irises of the Gaspe Peninsula. Bulletin of the American Iris
    Society, 59, 2-5. Fisher, R. A. (1936). The use of multiple measurements in taxonomic
    problems. Annals of Eugenics, 7, 179-188.
USArrests
    World Almanac and Book of Facts 1975 (crime rates) and Statistical Abstracts of the United
    States 1975 (urban rates), as given by McNeil, D. R. (1977). Interactive Data Analysis. Wiley.
mtcars
    Motor Trend, 1974, as given by Henderson, H. V. and Velleman, P. F. (1981). Building multiple
    regression models interactively. Biometrics, 37, 391-411.
"""

from pathlib import Path
from typing import Any, Literal

import pandas as pd

_READING: dict[str, dict[str, Any]] = {
    "iris": {"dtype": {"Species": "category"}},
    "USArrests": {"index_col": 0},
    "mtcars": {"index_col": 0},
}


def load(name: Literal["iris", "USArrests", "mtcars"]) -> pd.DataFrame:
    """Return a fresh copy of "iris", "USArrests" or "mtcars".

    R: ``USArrests``. rport: ``r.datasets.load("USArrests")``.

    Parameters
    ----------
    name : {"iris", "USArrests", "mtcars"}
        The data set. ``help(r.datasets)`` gives the sources.

    Returns
    -------
    DataFrame
        R's values, with R's row names as the index. iris has the default index.

    Examples
    --------
    >>> import rport as r
    >>> r.datasets.load("USArrests").shape
    (50, 4)
    """
    if name not in _READING:
        raise ValueError(f"`name` must be one of {', '.join(map(repr, _READING))}, not {name!r}")
    data = pd.read_csv(Path(__file__).with_name(f"{name}.csv"), **_READING[name])
    return data.astype(float) if name == "mtcars" else data
