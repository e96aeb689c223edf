"""What rport relies on past plotnine's documented interface, and the files that plots write."""

import io
import pickle

import pandas as pd
import plotnine as p9
import pytest
from matplotlib.colors import to_rgb

import rport as r
from rport.factoextra._plotnine import diverging_fill, figure_size, manual_scale
from tests.factoextra.drawn import layer, shades

POINTS = p9.ggplot(pd.DataFrame({"x": [0, 1, 4], "group": list("aba")}), p9.aes("x", "x"))


def red_and_blue(count):
    return ["red", "blue"]


def test_a_manual_scale_takes_its_palette_and_pickles():
    scale = manual_scale(p9.scale_color_manual, red_and_blue, ["b"])
    scale = pickle.loads(pickle.dumps(scale))
    plot = POINTS + p9.geom_point(p9.aes(color="group")) + scale
    assert shades(layer(plot, "geom_point").color) == ["#0000ff", "#ff0000", "#0000ff"]


def test_a_diverging_scale_takes_its_midpoint_and_pickles():
    scale = pickle.loads(pickle.dumps(diverging_fill(1, low="red", mid="white", high="blue")))
    plot = POINTS + p9.geom_point(p9.aes(fill="x")) + scale
    _, middle, high = layer(plot, "geom_point").fill
    assert min(to_rgb(middle)) > 0.99  # The gradient has 256 steps, and none lies at its middle.
    assert to_rgb(high) == (0, 0, 1)


def test_a_themes_size_can_be_read():
    assert figure_size(p9.theme_bw() + p9.theme(figure_size=(3, 2))) == (3, 2)


@pytest.mark.parametrize(
    "save",
    [
        lambda plot, file: plot.save(file, "pdf", verbose=False),
        lambda plot, file: p9.ggsave(plot + p9.theme_bw(), file, "pdf", verbose=False),
        lambda plot, file: plot.draw().savefig(file, format="pdf"),
    ],
)
def test_a_pdf_has_no_type_3_font(save):
    save(r.fviz_dend(r.hcut(r.datasets.load("USArrests").head(5))), file := io.BytesIO())
    assert b"/CIDFontType2" in file.getvalue()
    assert b"/Type3" not in file.getvalue()
