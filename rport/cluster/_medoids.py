"""The search for medoids, in each of R's variants, and the figures that describe its result.

The variants differ in the order of their sums and of their swaps, and so in how they break ties.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rport._core.errors import R_FAILS, depart
from rport._core.inputs import frozen
from rport._core.types import Floats, Ints
from rport._kernels import pam as kernels
from rport._kernels.dist import PANEL
from rport._kernels.pam import AFTER_REMOVAL, BUILD, DIRECT, SHARED
from rport._kernels.simd import LANES
from rport._kernels.square import unfold
from rport._runtime.progress import Progress
from rport._runtime.threads import for_each, spans

# A swap must lower the total by more than this share. In scripts/fixtures/pam_threshold.R, which
# sets up one swap of a known gain, R declines it at 16 epsilons and makes it at 16.5, at any scale.
_NOISE = 16 * np.finfo(float).eps


class Variant(NamedTuple):
    form: int
    self_first: bool  # The candidate's own term starts its sum.
    policy: str  # The "best" swap of a scan, "several" of them, or each one at once: "eager".


VARIANTS = {
    "original": Variant(DIRECT, False, "best"),
    "o_1": Variant(AFTER_REMOVAL, False, "best"),
    "o_2": Variant(AFTER_REMOVAL, True, "best"),
    "f_3": Variant(SHARED, False, "best"),
    "f_4": Variant(SHARED, False, "several"),
    "f_5": Variant(SHARED, True, "several"),
    "faster": Variant(SHARED, True, "eager"),
}


def plain_sum(values: Floats) -> float:
    """From left to right. numpy's `sum` goes by pairs."""
    return float(values.cumsum()[-1])


def strips(n: int) -> list[tuple[int, int]]:
    """The runs of observations whose distances to all one kernel call visits."""
    return spans(n, max(256, 2**20 // n & -PANEL))


def ceiling_above(largest: float) -> float:
    """R's stand-in for an infinite distance, which shows in the bits."""
    return 1.1 * max(largest, 0.0) + 1


def lone_medoid(square: Floats, ceiling: float, built: int, changed: tuple[str, ...]) -> int:
    """The build subtracts each distance from a number above 1, which wipes out tiny ones.

    `changed` names what differs from R's result if the medoid is another.
    """
    if ceiling < 1.001:
        totals = square.sum(axis=1)
        if totals.min() < totals[built] - 1e-9 * abs(totals[built]):
            depart(
                "R loses tiny distances in rounding, and so misses the single best medoid",
                *changed,
            )
            return int(totals.argmin())
    return built


class Search:
    """A set of medoids among n observations, with each observation's nearest two."""

    def __init__(self, distances: Floats, n: int, largest: float) -> None:
        self.distances, self.n = distances, n
        memory = np.empty(n * n + LANES)
        memory[n * n :] = 0
        square = memory[: n * n].reshape(n, n)
        for_each(lambda span: unfold(distances, *span, square), strips(self.n), "pam")
        self.square = frozen(square)
        self.ceiling = ceiling_above(largest)
        self.nearest, self.runner_up = np.empty(n), np.empty(n)
        self.owner = np.zeros(n, dtype=np.int64)
        self.choose(np.empty(0, dtype=np.int64))

    def choose(self, medoids: Ints) -> None:
        self.medoids = np.array(medoids, dtype=np.int64)
        kernels.two_nearest(
            self.square, self.medoids, self.ceiling, self.nearest, self.runner_up, self.owner
        )

    def total(self) -> float:
        return plain_sum(self.nearest)

    def build(self, k: int) -> None:
        """Add, k times, the medoid that lowers the total most: the last such on a tie."""
        chosen: list[int] = []
        self.nearest[:] = self.ceiling
        with Progress("pam: build", k) as progress:
            for _ in range(k):
                change = self._scan(self._gains, 1, chosen)[0]
                chosen.append(self.n - 1 - int(change[::-1].argmin()))
                np.minimum(self.nearest, self.square[chosen[-1]], out=self.nearest)
                progress.advance()
        self.choose(np.sort(chosen))

    def swap(self, variant: Variant) -> float:
        """Swap medoids for other observations while that helps. Returns R's final total."""
        self._visited: set[bytes] = set()
        if variant.policy == "eager":
            return self._swap_eagerly(variant)
        total = self.total()
        with Progress("pam: swaps", len(self.medoids)) as progress:
            while not self._is_circling():
                changes = self._scan(
                    lambda span: self._changes(variant, span), len(self.medoids), self.medoids
                )
                if not changes.min() < -_NOISE * abs(total):
                    return total
                if variant.policy == "several":
                    total = self._swap_several(changes, total)
                else:
                    total = self._swap_best(variant, changes, total)
                progress.advance()
        return self.total()

    def clusters(self) -> tuple[Ints, Ints]:
        """Cluster numbers from 0, by first appearance, and each cluster's medoid."""
        self.choose(np.sort(self.medoids))
        owner = self.owner.copy()
        owner[self.medoids] = np.arange(len(self.medoids))
        order = np.unique(owner, return_index=True)[1].argsort()
        return order.argsort()[owner], self.medoids[order]

    def extremes(self, cluster: Ints) -> tuple[Floats, Floats]:
        """For each observation, the farthest one of its cluster and the nearest of another."""
        padded = np.append(cluster, np.zeros(LANES))

        def measure(span: tuple[int, int]) -> Floats:
            found = np.repeat([[0.0], [self.ceiling]], _padded(span), axis=1)
            kernels.extremes(self.square, padded, span[0], *found)
            return found

        within, between = self._scan(measure, 2, [])
        return within, between

    def _scan(
        self, measure: Callable[[tuple[int, int]], Floats], rows: int, barred: Ints | list[int]
    ) -> Floats:
        """Join the columns that `measure` gives for each strip. Barred ones are infinite."""
        table = np.empty((rows, self.n))

        def fill(span: tuple[int, int]) -> None:
            table[:, slice(*span)] = measure(span)[:, : span[1] - span[0]]

        for_each(fill, strips(self.n), "pam")
        table[:, barred] = np.inf
        return table

    def _add(self, form: int, skip_self: bool, start: int, sums: Floats) -> Floats:
        kernels.add_changes(
            self.square, self.nearest, self.runner_up, self.owner, form, skip_self, start, sums
        )
        return sums

    def _gains(self, span: tuple[int, int]) -> Floats:
        return self._add(BUILD, False, span[0], np.zeros((1, _padded(span))))

    def _changes(self, variant: Variant, span: tuple[int, int]) -> Floats:
        """The change in the total for each medoid (row) and each candidate of a strip."""
        k, strip = len(self.medoids), slice(*span)
        sums = np.zeros((k + 1, _padded(span)))
        if variant.form == DIRECT:
            return self._add(DIRECT, False, span[0], sums)[:k]
        removal = np.bincount(self.owner, self.runner_up - self.nearest, k)[:, None]
        first, second = self.nearest[strip], self.runner_up[strip]
        own = self.owner[strip], np.arange(len(first))
        if variant.form == AFTER_REMOVAL:
            if variant.self_first:
                sums[:k, : len(first)] = -first
                sums[own] = -second
            sums[:k] += removal
            return self._add(AFTER_REMOVAL, variant.self_first, span[0], sums)[:k]
        if variant.self_first:
            sums[k, : len(first)], sums[own] = -first, first - second
        self._add(SHARED, variant.self_first, span[0], sums)
        return sums[:k] + sums[k] + removal

    def _is_circling(self) -> bool:
        """Near a total of 0, rounding can make a swap and its reverse both look like gains."""
        if self.medoids.tobytes() in self._visited:
            depart("R swaps the same medoids back and forth for ever", R_FAILS)
            return True
        self._visited.add(self.medoids.tobytes())
        return False

    def _replace(self, i: int, candidate: int) -> None:
        self.medoids[i] = candidate
        self.choose(self.medoids)

    def _swap_best(self, variant: Variant, changes: Floats, total: float) -> float:
        if variant.form == AFTER_REMOVAL:  # On a tie, the first medoid wins.
            i, candidate = divmod(int(changes.argmin()), self.n)
        else:  # The first candidate wins.
            candidate = int(changes.min(axis=0).argmin())
            i = int(changes[:, candidate].argmin())
        self.medoids[i] = candidate
        self.choose(np.sort(self.medoids) if variant.form == DIRECT else self.medoids)
        return self.total() if variant.form == SHARED else total + changes[i, candidate]

    def _swap_several(self, changes: Floats, total: float) -> float:
        """Make each medoid's best swap, the best first, until one of them no longer helps."""
        candidates, expected = changes.argmin(axis=1), changes.min(axis=1)
        for turn, i in enumerate(expected.argsort(kind="stable")):
            change, candidate = expected[i], candidates[i]
            if not change < -_NOISE * abs(total) or candidate in self.medoids:
                break
            if turn:
                fallback = np.where(self.owner == i, self.runner_up, self.nearest)
                change = plain_sum(np.minimum(self.square[candidate], fallback) - self.nearest)
                if not change < -_NOISE * abs(total):
                    break
            total += change
            self._replace(i, candidate)
        return total

    def _swap_eagerly(self, variant: Variant) -> float:
        """Go round the candidates, making every swap that helps, until a round makes none."""
        start, idle, width = 0, 0, LANES
        while idle < self.n:
            stop = min(start + width, self.n, start + self.n - idle)
            changes = self._changes(variant, (start, stop))[:, : stop - start]
            changes[:, self.medoids[(start <= self.medoids) & (self.medoids < stop)] - start] = 0
            helps = changes.min(axis=0) < 0
            if helps.any():
                at = int(helps.argmax())
                if not changes[:, at].min() < -_NOISE * abs(self.total()):
                    break  # R ends the whole search at a gain that is only rounding.
                if self._is_circling():
                    break
                self._replace(int(changes[:, at].argmin()), start + at)
                stop, idle, width = start + at + 1, 1, max(LANES, width // 2)
            else:
                idle, width = idle + stop - start, min(2 * width, 512)
            start = stop % self.n
        return self.total()


def _padded(span: tuple[int, int]) -> int:
    return span[1] - span[0] + (span[0] - span[1]) % LANES
