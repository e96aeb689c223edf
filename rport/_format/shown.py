"""Pandas objects that show themselves as R's text."""

from typing import Any


class Shown:
    """Put first among the bases of a Series or DataFrame. What is computed from one is plain."""

    def __repr__(self) -> str:
        return self._text()

    def __deepcopy__(self, memo: Any = None) -> Any:
        return type(self)(super().__deepcopy__(memo))  # type: ignore[call-arg, misc]

    def _text(self, digits: int | None = None) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> Any:
        return None  # A notebook then shows the text.
