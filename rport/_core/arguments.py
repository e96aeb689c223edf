"""Checks of scalar arguments, with R's rules for abbreviating and truncating."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np


def choice(value: Any, name: str, choices: Sequence[str]) -> str:
    """Return the choice that `value` names, in full or by a unique prefix."""
    if not isinstance(value, str):
        raise TypeError(f"`{name}` must be one of {_listed(choices)}, not {_shown(value)}")
    if value in choices:
        return value
    matches = [option for option in choices if value and option.startswith(value)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"`{name}` = {value!r} is ambiguous: it could be {_listed(matches)}")
    raise ValueError(f"`{name}` must be one of {_listed(choices)}, not {value!r}")


def as_float(value: Any, name: str) -> float:
    """Return one number that is not NA. It may be infinite."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if not isinstance(value, (int, float, np.bool_, Real)):
        raise TypeError(f"`{name}` must be a number, not {_shown(value)}")
    if math.isnan(value):
        raise ValueError(f"`{name}` must be a number, not NA")
    return float(value)


def as_int(value: Any, name: str, low: int = 1, high: int = 2**31 - 1) -> int:
    """Return a number truncated towards zero, as R does, if it then lies in low..high."""
    given = as_float(value, name)
    if math.isinf(given) or not low <= int(given) <= high:
        bound = f"at least {low}" if given < low else f"at most {high}"
        raise ValueError(f"`{name}` must be {bound}, not {value}")
    return int(given)


def as_bool(value: Any, name: str) -> bool:
    """Return True or False. As in R, 0 and 1 serve too."""
    if isinstance(value, (int, float, np.bool_, np.number)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"`{name}` must be True or False, not {_shown(value)}")


def _listed(choices: Sequence[str]) -> str:
    return ", ".join(map(repr, choices))


def _shown(value: Any) -> str:
    if value is None or isinstance(value, (str, int, float)):
        return repr(value)
    return f"a {type(value).__name__}"
