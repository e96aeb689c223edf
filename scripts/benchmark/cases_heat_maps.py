"""The benchmark's heat maps, of synthetic data. Each is drawn and saved as a PNG file."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from cases import Case, table

import rport as r

DPI = 150
IN_R = f'{{png(tempfile(), 7, 7, units = "in", res = {DPI}); drawn <- %s; dev.off(); drawn}}'


def saved(draw: Callable[..., r.Heatmap], *arguments: object, **options: object) -> r.Heatmap:
    heat = draw(*arguments, silent=True, **options)
    with tempfile.TemporaryDirectory() as folder:
        heat.figure.savefig(Path(folder, "heat.png"), dpi=DPI)
    return heat


def heatmap(n: int, p: int) -> Case:
    x = table("shapeless", n, p, False)
    return Case(partial(saved, r.heatmap, x), IN_R % "heatmap(x)", {"x": x})


def heatmap_2(n: int, p: int) -> Case:
    x = table("shapeless", n, p, False)
    ours = partial(saved, r.heatmap_2, x, scale="row")
    return Case(ours, IN_R % 'gplots::heatmap.2(x, scale = "row")', {"x": x})


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    yield "heatmap, 3,000 x 50", partial(heatmap, 3000, 50)
    yield "heatmap_2, 3,000 x 50", partial(heatmap_2, 3000, 50)
