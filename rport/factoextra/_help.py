"""The help of parameters that several functions share, written once."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_SHARED = {
    "style": """
        **style
            Settings that R hands to ggpubr. For any others, add a plotnine `theme` to the plot.

            - `main` or `title`, `submain` or `subtitle`, `caption`, `xlab`, `ylab`: text, which
              is drawn as typed. False hides it.
            - `xlim`, `ylim`: the range that is shown.
            - `legend`: "top", "bottom", "left", "right" or "none". More than 30 groups get none.
            - `legend_title`: text, or a dict by "color", "fill", "shape" and "alpha".
            - `ggtheme`: a plotnine theme.
        """,
    "palette": """
        palette : str, list or dict, optional
            The groups' colours: one colour, a list with one for each group, a dict or Series by
            group, a ColorBrewer name such as "Set2", "grey", or the name of one of ggsci's
            palettes, such as "jco", "npg", "aaas" or "lancet". A colour is one of R's names, a hex
            code or a palette number. By default, ggplot2's hues.
        """,
    "repel": """
        repel : bool
            Whether a label may move further from its point, on a thin line. Either way, a label
            takes the nearest free spot, in type that shrinks to 6.5 points as the plot fills. One
            without a free spot is left out, and at most 400 are tried.
        """,
    "ellipse": """
        ellipse_type : {"convex", "confidence", "norm", "t", "euclid"}
            The outline of a group: its convex hull; the confidence region of its mean, which needs
            three points; the region that holds `ellipse_level` of a normal or a t distribution; or
            a circle of that radius. The last three need four points that are not on a line.
        ellipse_level : float
            The level of that outline, between 0 and 1.
        ellipse_alpha : float
            The opacity of its fill, from 0 to 1.
        """,
    "gradient": """
        gradient : dict, optional
            The colours "low", "mid" and "high", by default red, white and blue. "mid" lies at the
            mean distance, and may be left out.
        """,
}


def with_shared_help(function: F) -> F:
    """Replace each line of the docstring such as ``{style}`` with that help."""
    lines = inspect.cleandoc(function.__doc__ or "").splitlines()
    texts = {f"{{{name}}}": inspect.cleandoc(text).rstrip() for name, text in _SHARED.items()}
    function.__doc__ = "\n".join(texts.get(line, line) for line in lines)
    return function
