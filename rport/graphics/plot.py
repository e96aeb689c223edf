"""The public `plot`: the generic, once every module of this package has registered its pictures."""

import inspect
from importlib import import_module
from pkgutil import iter_modules

from rport import graphics
from rport._core.dispatch import list_keywords
from rport.graphics.generic import plot as plot
from rport.graphics.xy import plot_xy

for _module in iter_modules(graphics.__path__, "rport.graphics."):
    import_module(_module.name)

_parameters = (
    parameter
    for method in (plot_xy, *vars(plot)["methods"].values())
    for parameter in list(inspect.signature(method).parameters.values())[1:]
)
list_keywords(plot, [x.name for x in _parameters if x.default is not x.empty])
