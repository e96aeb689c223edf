"""R's dates, times and durations, to and from pandas'."""

import datetime
import math
import re
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
from dateutil import tz
from numpy.typing import NDArray

from rport._core.errors import DataWarning, warn
from rport._core.types import Floats
from rport.io.values import NA_REAL, RValue, UnsupportedError, strings

_DAY = 86_400
_HOUR = 3600
_SECONDS_IN = {"secs": 1, "mins": 60, "hours": _HOUR, "days": _DAY, "weeks": 7 * _DAY}
_TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_MOST_TICKS = 2**62
_POSIX_OFFSET = re.compile(r"(?:[A-Za-z]{3,}|<[^>]+>)([-+]?)(\d\d?)(?::(\d\d))?")
_FIRST_YEAR = 1900  # From which POSIXlt counts.
_UNIX_EPOCH_YEAR = 1970

# ---- From R ----


def decode_dates(value: RValue) -> Any:
    """Whole days become ``datetime64[s]``, which is how they are told from times."""
    seconds = _numbers(value) * _DAY
    unit = "s" if _are_whole(_numbers(value)) else "us"
    return _with_infinities(pd.DatetimeIndex(_ticks(seconds, unit).view(f"M8[{unit}]")), seconds)


def decode_times(value: RValue) -> Any:
    seconds = _numbers(value)
    in_utc = pd.DatetimeIndex(_ticks(seconds, "us").view("M8[us]"), tz="UTC")
    return _with_infinities(in_utc.tz_convert(_zone(value)), seconds)


def decode_clock_times(value: RValue) -> Any:
    """R's POSIXlt, which is a list of the fields of a calendar and a clock."""
    fields = {name: _numbers(part) for name, part in value.components().items() if name != "zone"}
    months = (fields["year"] + _FIRST_YEAR - _UNIX_EPOCH_YEAR) * 12 + fields["mon"]
    month_starts = np.nan_to_num(months).astype("i8").view("M8[M]").astype("M8[s]").view("i8")
    seconds = np.where(np.isnan(months), np.nan, month_starts) + (fields["mday"] - 1) * _DAY
    seconds += fields["hour"] * _HOUR + fields["min"] * 60 + fields["sec"]
    shown = pd.DatetimeIndex(_ticks(seconds, "us").view("M8[us]"))
    is_summer = np.broadcast_to(fields["isdst"] > 0, seconds.shape).copy()
    zoned = shown.tz_localize(_zone(value), ambiguous=is_summer, nonexistent="shift_forward")
    return _with_infinities(zoned, seconds)


def decode_durations(value: RValue) -> Any:
    (units,) = value.attribute("units").data
    seconds = _numbers(value) * _SECONDS_IN[units]
    return _with_infinities(pd.TimedeltaIndex(_ticks(seconds, "us").view("m8[us]")), seconds)


def _numbers(value: RValue) -> Floats:
    """With a quiet NaN for NA, since numpy warns about arithmetic on R's own."""
    numbers = value.floats()
    return np.where(np.isnan(numbers), np.nan, numbers)


def _are_whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers))[np.isfinite(numbers)].all())


def _ticks(seconds: Floats, unit: str) -> NDArray[np.int64]:
    """The counts behind ``datetime64[unit]``, with NaT for what is not finite."""
    is_finite, per_second = np.isfinite(seconds), _TICKS_IN_SECOND[unit]
    fraction, whole = np.modf(np.where(is_finite, seconds, 0))
    if np.abs(whole).max(initial=0) > _MOST_TICKS / per_second:
        raise UnsupportedError("a time beyond those that pandas can hold")
    ticks = whole.astype(np.int64) * per_second + np.rint(fraction * per_second).astype(np.int64)
    return np.where(is_finite, ticks, np.iinfo(np.int64).min)


def _with_infinities(times: pd.Index, seconds: Floats) -> Any:
    """pandas has no infinite time, so a vector with one holds objects, with a float for it."""
    is_infinite = np.isinf(seconds)
    if not is_infinite.any():
        return times.array
    cells = times.to_numpy(dtype=object, copy=True)
    cells[is_infinite] = seconds[is_infinite]
    return cells


def _zone(value: RValue) -> datetime.tzinfo:
    name = next(iter(value.attribute("tzone").data), "")
    if not name:  # R shows such times in the zone of the machine that it runs on.
        return tz.tzlocal()
    if name == "UTC":
        return datetime.UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        if found := _POSIX_OFFSET.fullmatch(name):
            west = datetime.timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
            return datetime.timezone(west if found[1] == "-" else -west)
    warn(f"the time zone {name!r} is unknown, so its times are shown in UTC", DataWarning)
    return datetime.UTC


# ---- To R ----


def encode_datetimes(x: pd.Series) -> RValue:
    """Midnights of ``datetime64[s]`` with no zone are R's Date, and all else is POSIXct."""
    seconds = _seconds(x if x.dt.tz is None else x.dt.tz_convert(None))
    if x.dt.tz is None and x.dt.unit == "s" and _are_whole(seconds / _DAY):
        return _doubles(seconds / _DAY, ["Date"])
    return _doubles(seconds, ["POSIXct", "POSIXt"], tzone=_zone_name(x.dt.tz))


def encode_durations(x: pd.Series) -> RValue:
    seconds = _seconds(x)
    units = "days" if _are_whole(seconds / _DAY) else "secs"
    return _doubles(seconds / _SECONDS_IN[units], ["difftime"], units=units)


def encode_time_objects(cells: NDArray[np.object_]) -> RValue | None:
    """Objects that are all dates, times, durations or times of day. For any others, None."""
    is_infinite = np.array([isinstance(x, float) and math.isinf(x) for x in cells], dtype=bool)
    is_known = ~(is_infinite | pd.isna(cells))
    known = cells[is_known].tolist()
    if not known:
        return None
    if all(isinstance(x, (datetime.timedelta, np.timedelta64)) for x in known):
        value = encode_durations(pd.Series(pd.to_timedelta(known)))
    elif all(isinstance(x, (datetime.datetime, np.datetime64)) for x in known):
        stamps = [pd.Timestamp(x) for x in known]
        if len({_zone_name(stamp.tzinfo) if stamp.tzinfo else None for stamp in stamps}) > 1:
            return None
        unit = max((stamp.unit for stamp in stamps), key=_TICKS_IN_SECOND.__getitem__)
        times = pd.DatetimeIndex(np.array([stamp.as_unit(unit).asm8 for stamp in stamps]))
        if zone := stamps[0].tzinfo:
            times = times.tz_localize("UTC").tz_convert(zone)
        value = encode_datetimes(pd.Series(times))
    elif all(type(x) is datetime.date for x in known):
        value = _doubles(np.array(known, "M8[D]").astype(np.float64), ["Date"])
    elif all(isinstance(x, datetime.time) and x.tzinfo is None for x in known):
        seconds = [x.hour * _HOUR + x.minute * 60 + x.second + x.microsecond / 1e6 for x in known]
        value = _doubles(np.array(seconds), ["hms", "difftime"], units="secs")
    else:
        return None
    numbers = np.full(len(cells), NA_REAL)
    numbers[is_known], numbers[is_infinite] = value.data, cells[is_infinite]
    return RValue("double", numbers, value.attributes)


def _seconds(x: pd.Series) -> Floats:
    per_second = _TICKS_IN_SECOND[x.dt.unit]
    whole, rest = np.divmod(x.to_numpy().view(np.int64), per_second)
    return np.where(x.isna(), np.nan, whole + rest / per_second)


def _doubles(numbers: Floats, classes: list[str], **more: str) -> RValue:
    attributes = {"class": strings(classes)} | {name: strings([x]) for name, x in more.items()}
    return RValue("double", np.where(np.isnan(numbers), NA_REAL, numbers), attributes)


def _zone_name(zone: Any) -> str:
    if zone is None:
        return "UTC"
    if isinstance(zone, tz.tzlocal):
        return ""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):  # zoneinfo's or pytz's.
        return str(name)
    if (offset := zone.utcoffset(None)) is None:
        raise TypeError(
            f"the time zone {zone!r} has no name that R knows: "
            'convert to one that has, as with `.dt.tz_convert("Europe/Paris")`'
        )
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(round(offset.total_seconds() / 60)), 60)
    shown, posix = "+-" if offset.total_seconds() > 0 else "-+"  # POSIX counts westwards.
    return f"<{shown}{hours:02}{minutes:02}>{posix}{hours:02}:{minutes:02}"
