"""A stand-in for an R function that was an argument, from what it took and returned in R."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rport.check.compare_values import compare
from rport.io.decode import UnsupportedError, decode
from rport.io.encode import encode
from rport.io.values import RValue


class UnknownArgumentsError(Exception):
    """rport handed a function something that R did not."""


@dataclass
class Callback:
    """Answers as R's function did, but only to arguments that R gave it."""

    name: str
    turns: list[RValue]
    """Those that are not used yet. The same arguments may have had different answers."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._answer([*args, *kwargs.values()])
        except UnsupportedError as error:
            raise NotImplementedError(f"`{self.name}` takes or returns {error}") from None

    def _answer(self, given: list[Any]) -> Any:
        for at, turn in enumerate(self.turns):
            arguments, value = turn.data
            if len(arguments) == len(given) and all(map(_is_same, given, arguments.data)):
                del self.turns[at]
                return decode(value)
        raise UnknownArgumentsError(f"rport hands `{self.name}` something that R does not")


def _is_same(ours: Any, theirs: RValue) -> bool:
    """Vectors and tables count by their values: their labels show in the call's result."""
    expected = decode(theirs)
    if isinstance(ours, (np.ndarray, pd.Series, pd.DataFrame)):
        ours, expected = np.asarray(ours), np.atleast_1d(expected)
    return compare(encode(ours), encode(expected)).agrees
