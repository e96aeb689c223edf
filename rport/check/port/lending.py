"""Running a port under an older R's settings, and telling them from those that it makes itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from unittest.mock import patch

import rport
from rport._core.options import settings
from rport.check.older import OlderR


class _Lent(str):
    """An option's value, known from the equal one that the port may put in its place."""


class Lender:
    def __init__(self) -> None:
        self._lends_sampler = False

    @property
    def in_force(self) -> OlderR:
        """The settings that the port would not have at this moment, if it ran alone."""
        return OlderR(
            signs=isinstance(settings.lapack, _Lent),
            sampler=self._lends_sampler,
            factoextra=isinstance(settings.factoextra, _Lent),
        )

    def takes_back_sampler(self) -> None:
        """The port has chosen one."""
        self._lends_sampler = False

    @contextmanager
    def lending(self, older: OlderR) -> Iterator[None]:
        choose_sampler = rport.RNGversion

        @wraps(choose_sampler)
        def watcher(*args: Any, **kwargs: Any) -> Any:
            self.takes_back_sampler()
            return choose_sampler(*args, **kwargs)

        with older.as_options(), patch.object(rport, "RNGversion", watcher):
            older.apply()
            self._lends_sampler = older.sampler
            if older.signs:
                settings.lapack = _Lent(settings.lapack)
            if older.factoextra:
                settings.factoextra = _Lent(settings.factoextra)
            yield
