"""Pickling a public class by its public name, so that it can move between modules."""

import copyreg
import pkgutil
import sys
from typing import Any


class PublicClass(type):
    """The metaclass of what users store: a pickle names such a class ``rport:NAME``."""


def _by_public_name(cls: PublicClass) -> Any:
    if cls.__module__.startswith("rport.") and cls.__name__ in dir(sys.modules["rport"]):
        return pkgutil.resolve_name, (f"rport:{cls.__name__}",)
    return cls.__qualname__  # A user's subclass, which pickles as any class does.


copyreg.pickle(PublicClass, _by_public_name)
