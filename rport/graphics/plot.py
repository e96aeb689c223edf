"""The public `plot`: the generic, once every module of this package has registered its pictures."""

from importlib import import_module
from pkgutil import iter_modules

from rport import graphics
from rport.graphics.generic import plot as plot

for _module in iter_modules(graphics.__path__, "rport.graphics."):
    import_module(_module.name)
