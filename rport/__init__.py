"""R's clustering and PCA in Python: the same answers, seed for seed and tie for tie.

Every public name is listed once, in ``__init__.pyi``, and is imported on first use.
"""

import builtins

import lazy_loader

__version__ = "0.1.0"

_find, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)

# r.print and r.str stay out, so that `from rport import *` hides nothing of Python's.
__all__ = [name for name in _names if not hasattr(builtins, name)]


def __getattr__(name: builtins.str) -> object:
    globals()[name] = found = _find(name)
    return found
