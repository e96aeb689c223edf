"""R's recorded pictures, and ways to read ours back from a figure."""

import itertools

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import rport as r
from tests.paths import FIXTURES

R = r.readRDS(FIXTURES / "pictures-drawn.rds")
ARRESTS = r.datasets.load("USArrests")


def each_case(name):
    return pytest.mark.parametrize("case", R[name].values(), ids=R[name].keys())


def given(case):
    """The case's arguments by their Python names."""
    return {name.replace(".", "_"): value for name, value in case["given"].items()}


def codes(rgba):
    return [to_hex(each).upper() if each[3] else "none" for each in rgba]


def texts(ax):
    return [each.get_text() for each in ax.texts]


def chain(n):
    """A tree in which each merge adds one observation."""
    merge = np.column_stack([-np.arange(2, n + 1), np.arange(n - 1)])
    merge[0] = -1, -2
    return r.HClust(merge, np.arange(1.0, n), np.r_[n:2:-1, 1, 2])


def assert_readable(ax):
    """Every text is on the page, and no two of the labels overlap."""
    figure = ax.figure
    figure.draw_without_rendering()
    everything = figure.get_tightbbox().transformed(figure.dpi_scale_trans)
    assert (everything.min >= -1).all()
    assert (everything.max <= figure.bbox.max + 1).all()
    labels = [text for each in (ax, *ax.child_axes) for text in each.texts]
    assert labels
    boxes = [Text.get_window_extent(each) for each in labels]
    for (first, a), (second, b) in itertools.combinations(zip(labels, boxes, strict=True), 2):
        shared = (np.minimum(a.max, b.max) - np.maximum(a.min, b.min)).min()
        # A text's box has empty room above and below the letters.
        assert shared <= 0.2 * first.get_size() * figure.dpi / 72, (first, second)


def look(ax):
    """The texts, points and colours of a picture, to compare with another's."""
    found = []
    for panel in (ax, *ax.child_axes):
        found += [(text.get_text(), text.get_position(), text.get_color()) for text in panel.texts]
        for shapes in panel.collections:
            parts = shapes.get_offsets(), shapes.get_facecolor(), shapes.get_edgecolor()
            found += [part.tolist() for part in parts]
    return found


def parts(heat, gid):
    """The artists of a heat map that have this id."""
    return [artist for artist in heat.ax.get_children() if artist.get_gid() == gid]
