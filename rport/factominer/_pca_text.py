"""The print-out and the summary of a `PCA`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rport._core.arguments import as_bool, as_float, as_int
from rport._core.types import Floats
from rport._format import display_width, format_numbers, pad
from rport._format.calls import call_lines
from rport._format.rounding import round_to
from rport.factominer.components import contents_text

Writer = Callable[..., str]  # `matrix_text`, or `unwrapped_text`.

_CONTENTS = {
    "eig": [("$eig", "eigenvalues")],
    "var": [
        ("$var", "results for the variables"),
        ("$var$coord", "coord. for the variables"),
        ("$var$cor", "correlations variables - dimensions"),
        ("$var$cos2", "cos2 for the variables"),
        ("$var$contrib", "contributions of the variables"),
    ],
    "ind": [
        ("$ind", "results for the individuals"),
        ("$ind$coord", "coord. for the individuals"),
        ("$ind$cos2", "cos2 for the individuals"),
        ("$ind$contrib", "contributions of the individuals"),
    ],
    "ind.sup": [
        ("$ind.sup", "results for the supplementary individuals"),
        ("$ind.sup$coord", "coord. for the supplementary individuals"),
        ("$ind.sup$cos2", "cos2 for the supplementary individuals"),
    ],
    "quanti.sup": [
        ("$quanti.sup", "results for the supplementary quantitative variables"),
        ("$quanti.sup$coord", "coord. for the supplementary quantitative variables"),
        ("$quanti.sup$cor", "correlations suppl. quantitative variables - dimensions"),
    ],
    "quali.sup": [
        ("$quali.sup", "results for the supplementary categorical variables"),
        ("$quali.sup$coord", "coord. for the supplementary categories"),
        ("$quali.sup$v.test", "v-test of the supplementary categories"),
    ],
    "call": [
        ("$call", "summary statistics"),
        ("$call$centre", "mean of the variables"),
        ("$call$ecart.type", "standard error of the variables"),
        ("$call$row.w", "weights for the individuals"),
        ("$call$col.w", "weights for the variables"),
    ],
}
# Each section of the summary: its title, and the tables that it shows beside the coordinates.
_SECTIONS = {
    "ind": ("Individuals", ("contrib", "cos2")),
    "ind.sup": ("Supplementary individuals", ("cos2",)),
    "var": ("Variables", ("contrib", "cos2")),
    "quanti.sup": ("Supplementary continuous variables", ("cos2",)),
    "quali.sup": ("Supplementary categories", ("cos2", "v.test")),
}


def pca_contents(fit: Any) -> str:
    n, p = fit.call.X.shape
    heading = (
        "**Results for the Principal Component Analysis (PCA)**\n"
        f"The analysis was performed on {n} individuals, described by {p} variables\n"
        "*The results are available in the following objects:\n"
    )
    rows = [row for name, listed in _CONTENTS.items() if name in fit for row in listed]
    return contents_text(heading, rows)


def unwrapped_text(cells: np.ndarray, rows: pd.Index, columns: pd.Index, **_: Any) -> str:
    """A table as R's summary writes it to a file: whole lines, with a space after each cell."""
    table = np.vstack([["", *columns], np.column_stack([rows, cells])])
    widths = [max(map(display_width, column)) for column in table.T]
    return "\n".join(
        "".join(pad(cell, widths[j], j > 0) + " " for j, cell in enumerate(row)) for row in table
    )


def summary_text(
    fit: Any, nb_dec: Any, nbelements: Any, nbind: Any, ncp: Any, align: Any, write: Writer
) -> str:
    decimals = as_int(nb_dec, "nb_dec", 0, 20)
    ncp = _limit(ncp, "ncp", 1)
    most, most_individuals = _limit(nbelements, "nbelements", 1), _limit(nbind, "nbind", 0)
    limits = {name: most_individuals if "ind" in name else most for name in _SECTIONS}
    limits = {name: limit for name, limit in limits.items() if limit and name in fit}
    # R aligns to all active variables' names, and to the first `nbelements` of the other tables.
    labels = {name: list(map(str, fit[name].coord.index)) for name in _SECTIONS if name in fit}
    aligned = [listed if name == "var" else listed[:most] for name, listed in labels.items()]
    width = max(display_width(label) for listed in aligned for label in listed)
    width = width if as_bool(align, "align_names") else 0

    call = " \n ".join(call_lines(fit.call.call, cutoff=60))
    variances = write(
        _cells(fit.eig.to_numpy().T, decimals),
        pd.Index(["Variance", "% of var.", "Cumulative % of var."]),
        pd.Index([f"Dim.{j + 1}" for j in range(len(fit.eig))]),
        quote=False,
        right=True,
    )
    parts = [f"\nCall:\n{call} \n", f"Eigenvalues\n{variances}"]
    for name, limit in limits.items():
        title, measures = _SECTIONS[name]
        count = len(fit[name].coord)
        if count == 1 and name in ("ind.sup", "quanti.sup"):
            title = title.removesuffix("s")
        if count > limit:
            title += f" (the {limit} first)"
        rows = pd.Index([pad(label, width, False) for label in labels[name][:limit]])
        parts.append(f"{title}\n{_section(fit[name], measures, rows, ncp, decimals, write)}")
    return "\n\n".join(parts)


def _limit(value: Any, name: str, least: int) -> int:
    return as_int(min(as_float(value, name), 2**31 - 1), name, least)


def _section(
    tables: Any, measures: tuple[str, ...], rows: pd.Index, ncp: int, decimals: int, write: Writer
) -> str:
    """The distance, if there is one, and a group of columns for each axis, between bars."""
    groups = [[("Dist", tables.dist)]] if "dist" in tables else []
    for axis in tables.coord.columns[:ncp]:
        others = [("ctr" if name == "contrib" else name, tables[name][axis]) for name in measures]
        groups.append([(axis, tables.coord[axis]), *others])
    values = np.column_stack([column.iloc[: len(rows)] for group in groups for _, column in group])
    heads = np.array([head for group in groups for head, _ in group], dtype=object)
    bars = np.cumsum([0, *map(len, groups)])
    keeps_zeros = "dist" in tables  # R drops zeros that end every number of the other tables.
    cells = np.insert(_cells(values, decimals, keeps_zeros), bars, "|", axis=1)
    return write(cells, rows, pd.Index(np.insert(heads, bars, "")), quote=False, right=True)


def _cells(values: Floats, decimals: int, keeps_zeros: bool = False) -> np.ndarray:
    rounded = [round_to(value, decimals) for value in values.ravel().tolist()]
    texts = format_numbers(rounded, nsmall=decimals if keeps_zeros else 0)
    return np.array(texts, dtype=object).reshape(values.shape)
