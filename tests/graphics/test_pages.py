"""What holds for every picture."""

import io
import re
import subprocess
import sys

import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text

import rport as r
from tests.graphics.looking import (
    ARRESTS,
    R,
    assert_readable,
)
from tests.paths import FIXTURES

BAD_MATH = r"$5_a_b\nosuch$"
ODD = ARRESTS[:20].rename(index={"Alaska": BAD_MATH, "Idaho": "Año"}, columns={"Rape": BAD_MATH})
TREE = R["trees"]["complete"]


def tree_of(x, method="complete"):
    return r.hclust(r.dist(r.scale(x)), method)


PICTURES = {
    "tree": lambda x, **more: r.plot(tree_of(x), **more),
    "biplot": lambda x, **more: r.biplot(r.prcomp(x, scale=True), **more),
    "silhouette": lambda x, **more: r.plot(r.pam(x, 3), **more),
    "pairs": r.pairs,
    "pheatmap": lambda x, **more: r.pheatmap(r.scale(x).T, annotation_col=x.iloc[:, 3], **more).ax,
    "tanglegram": lambda x, **more: r.tanglegram(tree_of(x), tree_of(x, "single"), **more),
}
each_picture = pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES.keys())


@each_picture
@pytest.mark.parametrize("own_figure", [False, True])
def test_labels_are_neither_clipped_nor_piled_up(draw, own_figure):
    if own_figure:
        pyplot.figure(figsize=(7, 6))
    assert_readable(draw(ARRESTS, main="A title"))


def test_the_readability_check_can_fail():
    pyplot.figure(figsize=(5, 5))
    with pytest.raises(AssertionError):
        assert_readable(r.plot(TREE, cex=1.5))


def test_every_cell_line_is_labelled():
    nci = r.readRDS(FIXTURES / "NCI60.rds")
    ax = r.plot(tree_of(nci["data"]), labels=nci["labs"], ann=False)
    assert len(ax.texts) == 64
    assert_readable(ax)


@each_picture
def test_text_is_drawn_as_typed_and_settings_stay(draw):
    before = dict(matplotlib.rcParams)
    ax = draw(ODD, main=BAD_MATH, ax=Figure(layout="tight").gca())
    ax.figure.savefig(io.BytesIO())
    assert sum(each.get_text() == BAD_MATH for each in ax.figure.findobj(Text)) >= 2
    assert dict(matplotlib.rcParams) == before
    assert not pyplot.get_fignums()


@each_picture
def test_plots_use_the_current_figure_and_never_pile_up(draw):
    figure = pyplot.figure()
    first = draw(ODD)
    artists = len(figure.findobj())
    second = draw(ODD)
    assert first.figure is figure
    assert second.figure is pyplot.gcf() is not figure
    assert len(figure.findobj()) == artists


def test_additions_go_to_the_last_plot():
    with pytest.raises(ValueError, match="there is none"):
        r.abline(h=1)
    _, (left, right) = pyplot.subplots(1, 2)
    assert r.plot([1, 2]) is right
    assert r.plot(TREE, ax=left) is left
    assert r.abline(h=3) is r.rect_hclust(TREE, 2) is left


def test_geometry_loads_no_plotting_library():
    code = (
        "import sys, rport.graphics.geometry, rport.graphics.colors, rport.graphics.labels;"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@each_picture
def test_saved_files_have_no_type_3_fonts(draw):
    draw(ODD[:6])
    before = dict(matplotlib.rcParams)
    pyplot.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/CIDFontType2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()
    assert dict(matplotlib.rcParams) == before


def test_postscript_and_several_pages_have_none_either():
    figure = r.plot([1, 2], ax=Figure().gca()).figure
    figure.savefig(eps := io.BytesIO(), format="eps")
    assert b"/FontType 42" in eps.getvalue()
    # In matplotlib 3.9, a Type 42 font has a fallback for printers that cannot draw TrueType.
    assert not re.search(rb"(?<!flush}ifelse\n)/FontType 3 ", eps.getvalue())
    with PdfPages(pdf := io.BytesIO()) as pages:
        pages.savefig(figure)
        pages.savefig(r.pheatmap(ARRESTS, display_numbers=True, show_rownames=False).figure)
    assert b"/Type3" not in pdf.getvalue()


def test_the_users_other_figures_keep_their_fonts():
    r.plot([1, 2])
    figure = Figure()
    figure.text(0, 0, "mine")
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Type3" in pdf.getvalue()
