"""The graphical parameters of any plot, and `palette`."""

import io

import pytest
from matplotlib.colors import to_hex

import rport as r
from tests.graphics.looking import ARRESTS

XY = ARRESTS[["Murder", "Assault"]]
PICTURES = {
    "points": lambda **par: r.plot(XY, **par),
    "tree": lambda **par: r.plot(r.hclust(r.dist(XY)), **par),
    "dendrogram": lambda **par: r.plot(r.as_dendrogram(r.hclust(r.dist(XY))), **par),
    "pltree": lambda **par: r.pltree(r.agnes(XY), **par),
    "hkmeans_tree": lambda **par: r.hkmeans_tree(r.hkmeans(XY, 2), **par),
    "plotcluster": lambda **par: r.plotcluster(XY, [1, 2] * 25, **par),
    "screeplot": lambda **par: r.screeplot(r.prcomp(XY), **par),
    "biplot": lambda **par: r.biplot(r.prcomp(XY), **par),
    "clusplot": lambda **par: r.clusplot(r.pam(XY, 2), **par).ax,
}


@pytest.fixture
def own_palette():
    before = r.palette()
    yield
    r.palette(before)


@pytest.mark.parametrize("picture", PICTURES)
def test_every_picture_takes_the_looks_of_its_text(picture):
    looks = {"cex_main": 2, "font_main": 3, "col_lab": "red", "cex_axis": 0.5, "col_sub": "blue"}
    ax = PICTURES[picture](main="Title", sub="Below", las=3, **looks)
    ax.figure.savefig(io.BytesIO())
    assert (ax.title.get_size(), ax.title.get_style()) == (20, "italic")
    assert to_hex(ax.yaxis.label.get_color()) == "#ff0000"
    assert {(tick.get_size(), tick.get_rotation()) for tick in ax.get_yticklabels()} == {(5, 90)}
    assert [to_hex(x.get_color()) for x in ax.texts if x.get_text() == "Below"] == ["#0000ff"]


def test_the_box_and_the_axes():
    ax = r.plot(XY, bty="l", xaxt="n")
    assert {side for side, line in ax.spines.items() if line.get_visible()} == {"left", "bottom"}
    assert not len(ax.get_xticks())
    assert len(ax.get_yticks())
    with pytest.raises(TypeError, match="`cex_mian`"):
        r.biplot(r.prcomp(XY), cex_mian=2)


def test_a_legend_and_text_in_the_margin():
    ax = r.plot(XY)
    r.legend("top", ["a", "b"], title="T", title_col="red", text_font=[1, 2], box_lwd=2, xpd=True)
    box = ax.artists[-1]
    assert [entry.get_weight() for entry in box.get_texts()] == ["normal", "bold"]
    assert (to_hex(box.get_title().get_color()), box.get_frame().get_linewidth()) == (
        "#ff0000",
        1.5,
    )
    assert not r.text(20, 100, "outside", xpd=True).texts[-1].get_clip_on()


def test_numbers_go_round_the_palette_and_the_default_colour_stays_black(own_palette):
    r.palette(["red", "#00FF00", "gray50"])
    drawn = r.plot([1, 2, 3, 4], col=[1, 2, 3, 4]).collections[0].get_edgecolors()
    # R's col2rgb(1:4) under that palette.
    assert [to_hex(shade) for shade in drawn] == ["#ff0000", "#00ff00", "#7f7f7f", "#ff0000"]
    assert to_hex(r.plot([1, 2]).collections[0].get_edgecolors()[0]) == "#000000"


def test_palettes_by_name_are_rs(own_palette):
    r.palette("Dark2")
    assert r.palette("R3")[[0, 7]].tolist() == ["#1B9E77", "#666666"]
    assert r.palette("default")[[2, 7]].tolist() == ["#00CD00", "#BEBEBE"]
    assert r.palette()[1] == "#DF536B"
    with pytest.raises(ValueError, match="two or more"):
        r.palette("red")
