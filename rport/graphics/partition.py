"""The cluster package's ``plot`` of a `pam`, `clara` or `fanny` result."""

from inspect import signature
from typing import Any

from matplotlib.axes import Axes

from rport.cluster.clara_result import Clara
from rport.cluster.fanny_result import Fanny
from rport.cluster.pam_result import PAM
from rport.cluster.silhouette import silhouette
from rport.graphics.clusplot import clusplot
from rport.graphics.generic import plot
from rport.graphics.pages import chosen_plots
from rport.graphics.silhouette import plot_silhouette
from rport.stats._rows import edited

_FOR_CLUSPLOT = signature(clusplot).parameters.keys()
_FOR_SILHOUETTE = signature(plot_silhouette).parameters.keys()


@plot.register(PAM)
@plot.register(Clara)
@plot.register(Fanny)
def plot_partition(
    x: Any, which_plots: Any = 2, *, data: Any = None, ax: Axes | None = None, **arguments: Any
) -> Axes:
    """Draw the `clusplot` (1), the silhouette (2), or with ``which_plots=[1, 2]`` both.

    R: ``plot(fit, which.plots = 1, shade = TRUE)``.
    rport: ``r.plot(fit, which_plots=1, shade=True)``.

    Each plot gets those of the arguments that it knows. `data` is the table, if `x` has none.
    """
    chosen = chosen_plots(which_plots, ax)
    if unknown := arguments.keys() - _FOR_CLUSPLOT - _FOR_SILHOUETTE:
        raise TypeError(f"the plot of a {type(x).__name__} takes no `{min(unknown)}`")
    x = x if data is None else edited(x, data=data)
    if 1 in chosen:
        own = {name: arguments[name] for name in arguments.keys() & _FOR_CLUSPLOT}
        drawn = clusplot(x, ax=ax, **own).ax
    if 2 in chosen:
        own = {name: arguments[name] for name in arguments.keys() & _FOR_SILHOUETTE}
        drawn = plot_silhouette(silhouette(x), ax=ax, **own)
    return drawn
