"""Dates, times and durations, as R's classes Date, POSIXct and difftime."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rport._core.types import Floats

TimeClass = Literal["Date", "POSIXct", "difftime"]

_CLASSES: dict[str, TimeClass] = {
    "date": "Date",
    "datetime": "POSIXct",
    "datetime64": "POSIXct",
    "timedelta": "difftime",
    "timedelta64": "difftime",
}


def time_class(x: Any) -> TimeClass | None:
    """R's class for a vector of dates, times or durations, or None for any other value."""
    if x.ndim != 1 or x.dtype.kind not in "MmO":
        return None
    if x.dtype == np.dtype("datetime64[D]"):
        return "Date"
    return _CLASSES.get(pd.api.types.infer_dtype(x, skipna=True))


def format_times(x: Any, count: int) -> NDArray[np.object_]:
    """R's ``format`` of the first `count` dates or times, with None for NA.

    Each is shown in its own time zone, to the second. The clock is left out if all are at midnight.
    """
    times = pd.Series(x)
    if times.dtype.kind == "O":  # Python's own objects may be in several zones.
        times = pd.Series([pd.Timestamp(time).tz_localize(None) for time in times], dtype="M8[us]")
    clock = pd.DatetimeIndex(times).tz_localize(None).to_numpy()
    present = clock[~np.isnat(clock)]
    at_midnight = (present == present.astype("datetime64[D]")).all()
    texts = np.datetime_as_string(clock[:count], "D" if at_midnight else "s").tolist()
    return np.array([None if text == "NaT" else text.replace("T", " ") for text in texts], object)


def seconds(durations: Any) -> Floats:
    """Durations as the numbers of a difftime in seconds."""
    return np.asarray(pd.to_timedelta(pd.Series(durations)).dt.total_seconds(), np.float64)
