"""R's generic ``plot``. A class's picture registers itself: ``@plot.register(YourClass)``."""

from pkgutil import resolve_name
from typing import Any

from matplotlib.axes import Axes

from rport._core.dispatch import generic
from rport._core.result import Result
from rport.graphics.pairs import is_wide_frame, pairs
from rport.graphics.xy import plot_xy
from rport.stats.distances import Dist
from rport.stats.kmeans import KMeans


@generic
def plot(x: Any, *args: Any, ax: Axes | None = None, **kwargs: Any) -> Axes:
    """Draw a result or plain vectors.

    R: ``plot(hc, labels = kinds, cex = 0.6)``. rport: ``r.plot(hc, labels=kinds, cex=0.6)``.

    Parameters
    ----------
    x : result, vector or table
        What to draw. Its class chooses the picture:

        - A tree: a dendrogram (`labels`, `hang`, `main`, `sub`, `xlab`, `ylab`, `cex`, ...).
        - A `dendlist`: its `tanglegram`.
        - A `prcomp`: its `screeplot`.
        - A `silhouette` or a `pam`: a bar for each observation (`col`, `border`, `main`, ...).
        - FactoMineR's `PCA` or `HCPC`: the maps and trees that their result classes describe.
        - A `clusGap`: the gap against k.
        - One or two vectors or `dist` results, or two columns: points or lines (`y`, `type`,
          `xlim`, `ylim`, `log`, `col`, `pch`, `cex`, `lty`, `lwd`, `asp`, `frame`, ...).
        - A table of more columns: `pairs`, or the first two if it is a matrix, as from `scale`.
    *args, **kwargs
        The arguments of R's method for that class, under R's names. Every picture also takes these
        graphical parameters:

        - `las`: 2 or 3 turns the labels of the x axis upright, and 0 or 3 those of the y axis.
        - `bty`: the sides of the box, as "o", "l", "7", "c", "u", "]" or "n".
        - `xaxt`, `yaxt`: "n" hides an axis.
        - `cex_main`, `cex_sub`, `cex_lab`, `cex_axis`: the relative sizes of the title, the
          subtitle, the axes' titles and their labels. `col_main`, `font_main` and so on give their
          colours and their faces.
    ax : Axes, optional
        Where to draw. By default the current figure or, if that is drawn on already, a new one.

    Returns
    -------
    Axes
        The axes of the plot, which `points`, `lines`, `text`, `legend` and `abline` add to.

    Notes
    -----
    To give a class of your own a picture, decorate a function of ``x`` and ``ax`` with
    ``@r.plot.register(YourClass)``.

    Examples
    --------
    >>> import rport as r
    >>> tree = r.hclust(r.dist(r.datasets.load("USArrests")))
    >>> r.plot(tree, hang=-1, cex=0.6).get_title()
    'Cluster Dendrogram'
    >>> r.plot([62, 25, 9, 4], type="b").get_xlabel()
    'Index'
    """
    if hasattr(type(x), "drawn_by"):
        return _own_picture(x, *args, ax=ax, **kwargs)
    draw = pairs if is_wide_frame(x) else plot_xy
    return draw(x, *args, ax=ax, **kwargs)


plot.register(Dist)(plot_xy)


@plot.register(Result)
def _own_picture(x: Any, *args: Any, **kwargs: Any) -> Axes:
    """A class from a layer above this one names the function of its picture in `drawn_by`."""
    if not hasattr(x, "drawn_by"):
        raise TypeError(f"there is no plot of a {type(x).__name__}")
    return resolve_name(x.drawn_by)(x, *args, **kwargs)


@plot.register(KMeans)
def _no_picture_of_kmeans(x: KMeans, *args: Any, **kwargs: Any) -> Axes:
    raise TypeError(f"there is no plot of a {type(x).__name__}: use `fviz_cluster`")
