"""What the tutorial scripts share: their command line, headings, and saving pictures."""

import argparse
from pathlib import Path
from typing import Any

import matplotlib

matplotlib.use("agg")  # Pictures go to files, so no display is needed.

from matplotlib import pyplot

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"


class Album:
    """The folder named on the command line, and the numbered pictures in it."""

    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("folder", type=Path, help="where the pictures go")
        self.folder = parser.parse_args().folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.count = 0

    def add(self, name: str, picture: Any) -> None:
        """Save a plotnine plot, or the figure of a base plot or a heat map."""
        self.count += 1
        path = self.folder / f"{self.count:02}-{name}.png"
        if hasattr(picture, "figure"):
            picture.figure.savefig(path)
            pyplot.close(picture.figure)
        else:
            picture.save(path, verbose=False)
        print(f"[picture: {path.name}]")


def heading(text: str) -> None:
    print(f"\n==== {text} ====")
