"""`points`, `lines`, `text` and `legend`."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rport as r
from tests.graphics.looking import ARRESTS, codes, texts

XY = ARRESTS[["Murder", "Assault"]]


def test_centres_go_on_their_clusters_and_the_limits_stay():
    km = r.kmeans(XY, XY[:3])
    ax = r.plot(XY, col=km.cluster)
    limits = ax.axis()
    assert r.points(km.centers, col=[1, 2, 3], pch=21, bg="gold", lwd=2) is ax
    centres = ax.collections[-1]
    assert_array_equal(centres.get_offsets(), km.centers)
    assert codes(centres.get_edgecolor()) == ["#000000", "#DF536B", "#61D04F"]
    assert set(codes(centres.get_facecolor())) == {"#FFD700"}
    r.lines([-50, 50], [0, 1000], lty=2)
    assert_array_equal(ax.lines[-1].get_xydata(), [[-50, 0], [50, 1000]])
    r.points([], [])
    assert ax.axis() == limits


def test_text_is_recycled_and_skips_what_is_missing():
    ax = r.plot([1, 2, 3, 4])
    r.text([1, 2, 3, np.nan], [1, 2, 3, 4], ["$a$", None], col=["red", "blue"])
    assert texts(ax) == ["$a$", "$a$"]
    assert [label.get_position() for label in ax.texts] == [(1, 1), (3, 3)]
    assert texts(r.text(XY[:2], XY.index[:2]))[2:] == ["Alabama", "Alaska"]
    assert texts(r.text(XY[:2]))[4:] == ["1", "2"]


@pytest.mark.parametrize(
    ("where", "side"),
    [
        ({"pos": 1}, (0, -1)),
        ({"pos": 2}, (-1, 0)),
        ({"pos": 3}, (0, 1)),
        ({"pos": 4}, (1, 0)),
        ({"adj": -0.2}, (1, 0)),
        ({"adj": (0.5, 2)}, (0, -1)),
        ({"adj": -0.2, "srt": 90}, (0, 1)),
    ],
)
def test_text_stands_on_the_side_that_was_asked_for(where, side):
    ax = r.plot([1, 2, 3])
    box = r.text(2, 2, "LABEL", **where).texts[0].get_window_extent()
    point = ax.transData.transform((2, 2))
    assert tuple((box.min > point).astype(int) - (box.max < point)) == side


def test_legends_show_their_looks_and_stay_together():
    ax = r.plot([1, 2, 3])
    r.legend("topright", ["_first", r"$\no$"], fill="Set1", inset=0.1, title="Kinds")
    r.legend(1.5, 2.5, ["a", "b"], col=[2, 3], pch=[19, None], lty=[None, 2])
    ax.figure.savefig(io.BytesIO())
    named, placed = ax.artists
    assert [entry.get_text() for entry in named.get_texts()] == ["_first", r"$\no$"]
    assert codes(box.get_facecolor() for box in named.get_patches()) == ["#E41A1C", "#377EB8"]
    assert_allclose(named.get_window_extent().max, ax.transAxes.transform((0.9, 0.9)), atol=1)
    corner = placed.get_window_extent().corners()[1]
    assert_allclose(corner, ax.transData.transform((1.5, 2.5)), atol=1)
    looks = [(line.get_marker(), line.get_linestyle()) for line in placed.get_lines()]
    assert looks == [("o", "None"), ("None", "--")]


def test_frame_is_short_for_frame_plot():
    def spines(ax):
        return {side for side, spine in ax.spines.items() if spine.get_visible()}

    assert spines(r.plot([1, 2], frame=False)) == {"left", "bottom"}
    assert spines(r.plot([1, 2], axes=False)) == set()
    assert len(spines(r.plot([1, 2]))) == 4


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda: r.points([1, 2], [1]), "2 values"),
        (lambda: r.text(1, 1, ["a", "b"]), "2 labels for 1"),
        (lambda: r.text(1, 1, "a", pos=5), "pos"),
        (lambda: r.legend("above", "a"), "topright"),
        (lambda: r.legend("top"), "give `legend`"),
    ],
)
def test_errors_name_their_cause(add, message):
    r.plot([1, 2])
    with pytest.raises(ValueError, match=message):
        add()


@pytest.mark.parametrize("where", [{"pos": 1}, {"pos": 2}, {"pos": 3}, {"pos": 4}, {"adj": [0, 1]}])
def test_thousands_of_labels_stand_where_one_would(where):
    def ink(count):
        ax = r.plot([0, 2], [0, 2], type="n")
        r.text(np.ones(count), np.ones(count), "HHH", col="red", **where)
        ax.figure.canvas.draw()
        red, green = np.asarray(ax.figure.canvas.buffer_rgba(), int)[..., :2].T
        inked = np.argwhere(red - green > 100)
        return len(ax.texts), np.r_[inked.min(axis=0), inked.max(axis=0)]

    (singles, one), (none, many) = ink(1), ink(1001)
    assert (singles, none) == (1, 0)
    assert abs(many - one).max() <= 3
