"""What a plotnine plot draws."""

import io
from copy import deepcopy

import numpy as np
import plotnine as p9
from matplotlib.colors import to_hex
from matplotlib.text import Text
from numpy.testing import assert_allclose

ENDS = ["x", "y", "xend", "yend"]


def layer(plot, geom, at=0):
    """The table that a layer draws."""
    found = [i for i, part in enumerate(plot.layers) if type(part.geom).__name__ == geom][at]
    if hasattr(p9.ggplot, "layer_data"):  # From plotnine 0.16.
        return plot.layer_data(found)
    plot = deepcopy(plot)
    plot.draw()
    return plot.layers[found].data


def close(ours, theirs):
    assert_allclose(np.asarray(ours, float), np.asarray(theirs, float), rtol=0, atol=1e-10)


def shades(values):
    return [to_hex(value) for value in values]


def drawn_texts(plot):
    """The figure, and the texts that show on it."""
    figure = deepcopy(plot).draw()
    figure.savefig(io.BytesIO())
    found = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    return figure, list(dict.fromkeys(found))
