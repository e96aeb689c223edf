"""The help of parameters that several functions share, written once."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from rport._core.dispatch import list_keywords

# The elements of plotnine's theme that each font sets. A later font outranks an earlier one.
FONT_ELEMENTS = {
    **dict.fromkeys(("font_main", "font_title"), ("plot_title",)),
    **dict.fromkeys(("font_submain", "font_subtitle"), ("plot_subtitle",)),
    "font_caption": ("plot_caption",),
    "font_x": ("axis_title_x",),
    "font_y": ("axis_title_y",),
    "font_legend": ("legend_text", "legend_title"),
    "font_tickslab": ("axis_text_x", "axis_text_y"),
    "font_xtickslab": ("axis_text_x",),
    "font_ytickslab": ("axis_text_y",),
}
STYLE_KEYWORDS = (
    *("main", "title", "submain", "subtitle", "caption", "xlab", "ylab"),
    *("ggtheme", "legend", "legend_title", "xlim", "ylim"),
    *(*FONT_ELEMENTS, "font_family", "xtickslab_rt", "ytickslab_rt"),
)

F = TypeVar("F", bound=Callable[..., Any])

_SHARED = {
    "style": """
        **style
            Settings that R hands to ggpubr. For any others, add a plotnine `theme` to the plot.

            - `main` or `title`, `submain` or `subtitle`, `caption`, `xlab`, `ylab`: text, which
              is drawn as typed. False hides it.
            - `xlim`, `ylim`: the range that is shown.
            - `legend`: "top", "bottom", "left", "right" or "none". More than 30 groups get none.
            - `legend_title`: text, or a dict by "color", "fill", "shape", "alpha" and "size".
            - `font_main`, `font_submain`, `font_caption`, `font_x`, `font_y`, `font_legend`,
              `font_tickslab`, `font_xtickslab`, `font_ytickslab`: any of a size, a face and a
              colour, as in ``[14, "bold", "red"]``. `font_family` is a font's name.
            - `xtickslab_rt`, `ytickslab_rt`: the angles of the axes' labels.
            - `ggtheme`: a plotnine theme.
        """,
    "palette": """
        palette : str, list or dict, optional
            The groups' colours: one colour, a list with one for each group, a dict or Series by
            group, a ColorBrewer name such as "Set2", "grey", or one of ggsci's palettes: "npg",
            "aaas", "nejm", "lancet", "jama", "jco", "ucscgb", "d3", "locuszoom", "igv", "uchicago",
            "startrek", "tron", "futurama", "rickandmorty" or "simpsons". A colour is one of R's
            names, a hex code or a palette number. By default, ggplot2's hues.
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
        ellipse_border_remove : bool
            Whether to draw the fill alone.
        """,
    "pca": """
        X : result
            Any principal component analysis, such as a result of `prcomp`.
        axes : two int
            The components to draw, counted from 1.
        """,
    "ind": """
        col_ind, fill_ind, alpha_ind : str, float or vector
            The observations' colour, fill and opacity: one value, a value for each row, or the
            measure "cos2", "contrib", "coord", "x" or "y". A Series is matched by label. Points
            show their fill with a `pointshape` from 21 to 25.
        habillage : vector, DataFrame, str or int
            Each observation's group. It takes the place of `col_ind`. A table of groupings gives a
            panel for each. For FactoMineR's `PCA`, also columns of its data, by name or by number
            from 1. Rows without a group, here or in a colour, are grey.
        col_ind_sup : str
            The colour of supplementary observations.
        addEllipses : bool
            Whether to outline each group.
        mean_point : bool
            Whether to mark each group's mean.
        mean_point_size : float, optional
            The size of that mark.
        select_ind : dict, optional
            The observations to draw: "name" (a list of labels), "cos2" (a floor up to 1, or else a
            count of the best) or "contrib" (a count of the largest).
        """,
    "var": """
        col_var, fill_var, alpha_var : str, float or vector
            The variables' colour, fill and opacity: one value, a value for each variable, or the
            measure "cos2", "contrib", "coord", "x" or "y". A Series is matched by label.
        col_quanti_sup : str
            The colour of supplementary variables.
        select_var : dict, optional
            The variables to draw: "name" (a list of labels), "cos2" (a floor up to 1, or else a
            count of the best) or "contrib" (a count of the largest).
        """,
    "map": """
        label, invisible : str or list
            What is named, and what is left out: "ind", "var", "ind.sup", "quanti.sup", "all" or
            "none".
        gradient_cols : str or list, optional
            The colours for numbers, as a list or by a palette's name.
        pointshape : int, optional
            One of R's symbols 0 to 25 for all points. By default, each group has its own.
        pointsize : float, str or vector
            The size of the points: one value, a value for each, or a measure such as "cos2".
        labelsize, arrowsize : float
            The largest size of the labels, and the width of the arrows.
        axes_linetype : int or str
            R's line type for the two axes. "blank" hides them.
        title : str or False
            The title.
        """,
    "bars": """
        X : result
            Any principal component analysis, such as a result of `prcomp`.
        choice : {"var", "ind"}
            Whether to draw the variables or the observations.
        axes : int or several
            The components, counted from 1.
        fill, color : str or vector
            The colours of the bars and of their edges: one, or several from left to right, or the
            name of a Brewer palette. "name" gives each bar a colour of `palette`, and the name of
            the measure, "contrib" or "cos2", shades the bars by their heights.
        sort_val : {"desc", "asc", "none"}
            The order of the bars. With `top`, "none" is "desc", as in R.
        top : int
            How many of the tallest bars to draw. By default, all.
        xtickslab_rt : float
            The angle of the names, in degrees. As many are written as can be read.
        ggtheme : plotnine.theme, optional
            By default `theme_minimal`.
        palette : str or list, optional
            The colours for "name", from left to right, as for the groups of `fviz_cluster`.
        """,
    "gradient": """
        gradient : dict or str, optional
            The colours "low", "mid" and "high", by default red, white and blue. "mid" lies at the
            mean distance, and may be left out. A palette's name, such as "RdBu", gives all three.
        """,
}


def with_shared_help(function: F) -> F:
    """Replace each line of the docstring such as ``{style}`` with that help."""
    lines = inspect.cleandoc(function.__doc__ or "").splitlines()
    texts = {f"{{{name}}}": inspect.cleandoc(text).rstrip() for name, text in _SHARED.items()}
    function.__doc__ = "\n".join(texts.get(line, line) for line in lines)
    if "{style}" in lines:
        list_keywords(function, STYLE_KEYWORDS)
    return function
