"""The summary of dates or times."""

from typing import Any

import numpy as np
import pandas as pd

from rport import _format
from rport._core.layout import Layout
from rport._core.types import Floats
from rport._format.rounding import signif
from rport._format.shown import Shown
from rport._format.times import format_times, time_class
from rport.base.mean import mean_of
from rport.base.order_statistics import quantiles

STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
QUARTILES = np.array([0, 0.25, 0.5, 0.75, 1])
_DATE_DIGITS, _TIME_DIGITS = 12, 15  # The defaults of `digits` in R's two methods.
_DAY = 86_400
_MICROSECONDS = 10**6


class DateSummary(Shown, pd.Series):
    """The summary of dates or times: a Series of timestamps that prints as R's.

    `summary` makes it. As in R, a quartile or a mean of dates may fall within a day. Its attribute
    `NAs` is the count of missing values.

    Examples
    --------
    >>> import pandas as pd
    >>> import rport as r
    >>> r.summary(pd.to_datetime(["2020-01-01", "2020-01-05", "2020-03-01"]))
            Min.      1st Qu.       Median         Mean      3rd Qu.         Max.
    "2020-01-01" "2020-01-03" "2020-01-05" "2020-01-22" "2020-02-02" "2020-03-01"
    """

    _metadata = ["_name", "NAs", "r_class", "_numbers"]  # noqa: RUF012  # Pickled.
    NAs: int
    _numbers: Floats  # R's days or seconds, which timestamps would round.

    def cells(self) -> dict[str, str | None]:
        """R's text for each value, and for the count of NA if there are any."""
        shown = self.dt.floor("D") if "Date" in self.r_class else self
        cells = dict(zip(self.index, format_times(shown, len(self)), strict=True))
        cells["Mean"] = cells["Mean"] or "NaN"
        return cells | ({"NA's": str(self.NAs)} if self.NAs else {})

    def to_layout(self) -> Layout:
        zone = None if "Date" in self.r_class else getattr(self.dt.tz, "key", "UTC")
        return Layout(self._numbers, {"names": self.index, "NAs": self.NAs or None, "tzone": zone})

    def _text(self, digits: int | None = None) -> str:
        cells = self.cells()
        return _format.vector_text(np.array(list(cells.values()), object), pd.Index(list(cells)))


def summarise_dates(x: Any) -> DateSummary:
    """Midnights without a time zone are dates, which R counts in days. Others are times."""
    times = pd.DatetimeIndex(x)
    present = times.dropna()
    is_date = time_class(x) == "Date" or (times.tz is None and present.is_normalized)
    per_second = pd.Timedelta(1, "s") // pd.Timedelta(1, times.unit)
    whole, fraction = np.divmod(present.asi8, per_second)
    unit = _DAY if is_date else 1
    values = (whole + fraction / per_second) / unit
    numbers = np.insert(quantiles(values, QUARTILES, 7), 3, mean_of(values))
    digits = _DATE_DIGITS if is_date else _TIME_DIGITS
    numbers = np.array([signif(number, digits) for number in numbers.tolist()])
    stamps = pd.DatetimeIndex(np.rint(numbers * unit * _MICROSECONDS).astype("M8[us]"))
    if times.tz is not None:
        stamps = stamps.tz_localize("UTC").tz_convert(times.tz)
    made = DateSummary(stamps, STATISTICS)
    made.NAs, made._numbers = len(times) - len(present), numbers
    classes = ("Date",) if is_date else ("POSIXct", "POSIXt")
    made.r_class = ("summaryDefault", *classes)  # type: ignore[misc]
    return made
