"""Pandas objects that show themselves as R's text."""

import pickle
from typing import Any

from rport._core.pickling import PublicClass


class Shown(metaclass=PublicClass):
    """Put first among the bases of a Series or DataFrame. What is computed from one is plain."""

    def __repr__(self) -> str:
        return self._text()

    def __deepcopy__(self, memo: Any = None) -> Any:
        return pickle.loads(pickle.dumps(self))  # pandas' own copy would be plain.

    def _text(self, digits: int | None = None) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> Any:
        return None  # A notebook then shows the text.
