"""Pearson's covariances of complete variables, a tile of the result at a time.

A table has a row for each variable, and `tables` is a list of one table, or two.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rport._core.inputs import frozen
from rport._core.memory import require_memory
from rport._core.types import Floats
from rport._kernels import covariance as kernels
from rport._kernels import covariance_lanes as lanes
from rport._kernels import covariance_screen as screening
from rport._kernels.aligned import aligned_zeros
from rport._kernels.row_moments import DEVIATION, MEAN, ROWS, row_moments
from rport._kernels.simd import LANES
from rport._runtime.threads import checkpoint, for_each, interruptible, spans

PIECE = 2**24  # Products in one kernel call.
_VALUES_PER_PIECE = 2**18
_BAND = 2**16  # Values that stay in the cache while they are transposed.
_SIDE = 192  # A tile of this side stays in the cache, with its variables.
_WORTH_SCREENING = 2**23  # Fewer products take milliseconds, and are not worth more compiling.
_FEWEST_SCREENED = 32  # Variables on each side, among which the cost of splitting is shared.
_MOST_PANELS = 6  # On a tile's side, so that a band of them stays in the cache.
_SAFE_SPREAD = 2.0**400  # Up to it, and down to its reciprocal, the screen stays in range.

Span = tuple[int, int]


class Table(NamedTuple):
    """Variables with their moments. A standard deviation is rounded only once."""

    values: Floats
    means: Floats
    variances: Floats
    deviations: Floats


def by_rows(values: Floats) -> Floats:
    """A read-only table in C order. A copy goes by bands, so that it reads memory only once."""
    if values.flags.c_contiguous or values.size <= _VALUES_PER_PIECE:
        return frozen(np.ascontiguousarray(values))
    out = np.empty(values.shape)

    def copy(span: Span) -> None:
        out[:, slice(*span)] = values[:, slice(*span)]

    for_each(copy, spans(values.shape[1], max(_BAND // len(values), LANES)), "cor")
    return frozen(out)


def with_moments(values: Floats) -> Table:
    count, n = values.shape
    out, edges = np.empty((DEVIATION + 1, count, 1)), np.array([0, n])
    pieces = spans(count, ROWS * (_VALUES_PER_PIECE // (ROWS * n + 1) + 1))
    for_each(lambda span: row_moments(values, *span, edges, out), pieces, "means")
    return Table(values, *out[MEAN:, :, 0])


def fill_covariances(tables: list[Table], out: Floats) -> None:
    def put(tile: Floats, rows: Span, columns: Span) -> None:
        tile = tile[: rows[1] - rows[0], : columns[1] - columns[0]]
        out[slice(*rows), slice(*columns)] = tile
        if len(tables) == 1 and rows != columns:
            out[slice(*columns), slice(*rows)] = tile.T

    _for_tiles(tables, put, for_distances=False)


def correlation_distances(values: Floats) -> Floats | None:
    """1 - correlation for each pair, in a dist's order, without the square matrix.

    None if the input is small, or if a variable is constant, not finite or of an extreme size.
    """
    count, n = values.shape
    if n < 2 or count * values.size < _WORTH_SCREENING or not np.isfinite(values).all():
        return None
    table = with_moments(by_rows(values))
    if not _is_safe(table.deviations).all():
        return None
    pairs = count * (count - 1) // 2
    require_memory(8 * pairs, f"the distances between {count:,} rows", "use fewer rows")
    out, spreads = np.empty(pairs), np.sqrt(table.variances)

    def put(tile: Floats, rows: Span, columns: Span) -> None:
        screening.put_distances(tile, rows[0], columns[0], spreads, out)

    _for_tiles([table], put, for_distances=True)
    return out


def in_pieces(work: Callable[[Any], object], pieces: list[Any], title: str, least: int) -> None:
    """`for_each`, where no piece can be cut below `least` products: one variable, or one pair."""
    if least <= PIECE:
        for_each(work, pieces, title)
    else:
        interruptible(lambda: for_each(work, pieces, title))


def _for_tiles(
    tables: list[Table], put: Callable[[Floats, Span, Span], None], for_distances: bool
) -> None:
    """Give `put` each tile, which may have padding. Of one table, none is below the diagonal."""
    x, y, same = tables[0], tables[-1], len(tables) == 1
    n, shape = x.values.shape[1], (len(x.values), len(y.values))
    is_large = n * math.prod(shape) >= _WORTH_SCREENING
    is_screened = is_large and n <= screening.MOST_OBSERVATIONS and min(shape) >= _FEWEST_SCREENED
    is_in_lanes = is_large and not is_screened and max(shape) >= LANES and min(shape) > 1
    split = [_split(table) for table in tables] if is_screened else []

    def work(block: tuple[Span, Span]) -> None:
        rows, columns = slice(*block[0]), slice(*block[1])
        pair = x.values[rows], x.means[rows], y.values[columns], y.means[columns]
        is_diagonal = same and rows == columns
        if is_screened:
            parts = split[0].part(*block[0]), split[-1].part(*block[1])
            tile = _screened(*parts, is_diagonal, for_distances)
        elif is_in_lanes:
            tile = _in_lanes(pair, is_diagonal)
        else:
            tile = np.full((rows.stop - rows.start, columns.stop - columns.start), np.nan)
        kernels.covariances(*pair, is_diagonal, tile)
        put(tile, *block)

    side = min(_SIDE, math.isqrt(PIECE // n) or 1)
    side -= side % LANES if side > LANES else 0
    if is_in_lanes:  # Wide enough to share the cost of splitting, and enough of them for threads.
        side = LANES * min(max(max(shape) // (3 * LANES), 1), _MOST_PANELS)
    blocks = [
        (rows, columns)
        for rows in spans(shape[0], side)
        for columns in spans(shape[1], side)
        if not same or columns >= rows
    ]
    in_pieces(work, blocks, "cor", n * side**2)


def _in_lanes(pair: tuple[Floats, ...], is_diagonal: bool) -> Floats:
    """A tile's covariances, or NaN where they are in doubt. A diagonal tile gets its lower half."""
    x, y = pair[0], pair[2]
    if len(y) < len(x):  # The longer side fills the lanes better.
        return _in_lanes((*pair[2:], *pair[:2]), False).T.copy()
    n, sides = x.shape[1], [-(-len(table) // LANES) * LANES for table in (x, y)]
    numbers = tuple(
        np.arange(side, dtype=np.uint32).clip(max=len(table) - 1)
        for side, table in zip(sides, (x, y), strict=True)
    )
    panels = [aligned_zeros((side // LANES, lanes.PANEL), np.float64) for side in sides]
    both = panels[0], panels[0 if is_diagonal else 1]
    sums, tile = aligned_zeros((2, *sides), np.float64), np.empty((len(x), len(y)))
    for span in spans(n, lanes.BAND * (PIECE // (lanes.BAND * math.prod(sides)) + 1)):
        checkpoint()
        lanes.add_products(pair, *span, is_diagonal, numbers, both, sums)
    lanes.divide_sums(sums, n - 1, tile)
    return tile


class _Split(NamedTuple):
    """Variables as `covariance_screen` takes them, padded to whole panels."""

    panels: Floats
    sizes: Floats

    def part(self, first: int, last: int) -> "_Split":
        stop = -(-last // LANES)
        return _Split(
            self.panels[first // LANES : stop], self.sizes[:, first : stop * LANES].copy()
        )


def _split(table: Table) -> _Split:
    count, n = table.values.shape
    size = screening.PARTS * table.values.nbytes
    require_memory(size, f"relating {count:,} variables", "use fewer of them")
    panels = aligned_zeros((-(-count // LANES), screening.PARTS, n, LANES), np.float64)
    is_safe = _is_safe(table.deviations)
    lengths, exponents = np.frexp(np.where(is_safe, table.deviations, 1.0) * math.sqrt(n - 1))
    units = np.ldexp(1.0, exponents)
    sizes = np.ones((3, len(panels) * LANES))
    sizes[screening.UNIT, :count] = np.where(is_safe, units, np.nan)  # NaN settles no cell.
    sizes[screening.LENGTH, :count] = lengths
    sizes[screening.SPREAD, :count] = np.sqrt(table.variances)
    for_each(
        lambda span: screening.split_deviations(table.values, table.means, units, *span, panels),
        spans(count, LANES * (_VALUES_PER_PIECE // (LANES * n))),
        "cor",
    )
    return _Split(panels, sizes)


def _screened(x: _Split, y: _Split, is_diagonal: bool, for_distances: bool) -> Floats:
    tile = np.empty((LANES * len(x.panels), LANES * len(y.panels)))
    screening.screen(*x, *y, is_diagonal, for_distances, screening.work_space(), tile)
    return tile


def _is_safe(deviations: Floats) -> Any:
    return (deviations > 1 / _SAFE_SPREAD) & (deviations < _SAFE_SPREAD)
