"""The public `plot`: the generic, once every module of this package has registered its pictures."""

import inspect
from functools import wraps
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes

from rport import graphics
from rport._core.dispatch import list_keywords
from rport.graphics import generic
from rport.graphics.par import PAR_KEYWORDS, apply_par, take_par
from rport.graphics.xy import plot_xy

for _module in iter_modules(graphics.__path__, "rport.graphics."):
    import_module(_module.name)


def _plot_with_par(*args: Any, **kwargs: Any) -> Axes:
    """Draw, and then apply the graphical parameters that the picture does not take itself."""
    x = args[0] if args else kwargs.get("x")
    own = inspect.signature(vars(generic.plot)["dispatch"](type(x))).parameters
    par = take_par(kwargs, own)
    return apply_par(generic.plot(*args, **kwargs), par)


plot = generic.plot if TYPE_CHECKING else wraps(generic.plot)(_plot_with_par)

_parameters = (
    parameter
    for method in (plot_xy, *vars(plot)["methods"].values())
    for parameter in list(inspect.signature(method).parameters.values())[1:]
)
list_keywords(plot, [*PAR_KEYWORDS, *(x.name for x in _parameters if x.default is not x.empty)])
