"""Pickling a public class by its public name, so that it can move between modules."""

import copyreg
import pkgutil
import sys
from typing import Any


class PublicClass(type):
    """The metaclass of what users store: a pickle names such a class ``rport:NAME``."""

    public_module = "rport"
    """Where users find the class. A class of another public module names its own."""


def _by_public_name(cls: PublicClass) -> Any:
    home = cls.public_module
    if cls.__module__.startswith("rport.") and cls.__name__ in dir(sys.modules[home]):
        return pkgutil.resolve_name, (f"{home}:{cls.__name__}",)
    return cls.__qualname__  # A user's subclass, which pickles as any class does.


copyreg.pickle(PublicClass, _by_public_name)
