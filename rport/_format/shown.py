"""Bases for what shows itself as R's text: pandas objects, and results that are plain lists."""

import pickle
from dataclasses import dataclass
from typing import Any

from rport._core import display
from rport._core.classed import Classed
from rport._core.result import Result
from rport._format.matrices import data_frame_text
from rport._format.values import list_text


class Shown(Classed):
    """Put first among the bases of a Series or DataFrame. What is computed from one is plain."""

    def __str__(self) -> str:
        return self._text()

    def __repr__(self) -> str:
        return display.brief_text(self._text)

    def __deepcopy__(self, memo: Any = None) -> Any:
        return pickle.loads(pickle.dumps(self))  # pandas' own copy would be plain.

    def _text(self, digits: int | None = None) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> Any:
        return display.as_html(self.r_class[0], {"values": self}, repr(self))


class ListResult(Result):
    """A result for which R has no print method, and so lists the components."""

    def _text(self) -> str:
        frames = {name: _DataFrame(self[name]) for name in self.data_frames()}
        return list_text({name: frames.get(name, self[name]) for name in self.keys()})


@dataclass
class _DataFrame:
    """A table that prints as a data frame even if all its columns are numbers."""

    table: Any

    def _text(self) -> str:
        return data_frame_text(self.table)
