"""Saving figures in fonts that journals take. matplotlib's own default, Type 3, is not one."""

from functools import partial
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from rport.graphics.many_texts import ManyTexts

_TRUETYPE = 42


def embed_truetype(figure: Figure) -> None:
    """Make this figure's `savefig` avoid Type 3 fonts. Other figures and ``rcParams`` stay."""
    vars(figure).setdefault("savefig", partial(_save, figure))


def _save(figure: Figure, fname: Any, **settings: Any) -> None:
    save = partial(type(figure).savefig, figure, fname, **settings)
    if not isinstance(fname, PdfPages):
        with matplotlib.rc_context({"pdf.fonttype": _TRUETYPE, "ps.fonttype": _TRUETYPE}):
            save()
    elif matplotlib.rcParams["pdf.fonttype"] == _TRUETYPE:
        save()
    else:
        # `PdfPages` embeds its fonts when it is closed, under the user's settings. So its pages
        # get the outlines of the letters, which need no font.
        figure.draw_without_rendering()  # This makes the labels of the ticks.
        texts = figure.findobj(lambda artist: isinstance(artist, (Text, ManyTexts)))
        plain = [text for text in texts if not text.get_path_effects()]
        for text in plain:
            text.set_path_effects([Normal()])
        try:
            save()
        finally:
            for text in plain:
                text.set_path_effects([])
