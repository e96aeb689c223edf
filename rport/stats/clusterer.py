"""Calling a clustering function for several k, as `clusGap` and `fviz_nbclust` do.

Any function can be called in a plain loop. One that knows a quicker way declares that beside
itself, with `fast_sweep`.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rport._core.errors import RefusedError
from rport._core.inputs import Matrix, as_pandas, frame
from rport._core.labels import require_same_order, row_order
from rport._core.types import Ints
from rport._runtime.threads import checkpoint
from rport.base.random import RNG, using

M = TypeVar("M", bound=Callable[..., "Clusterer"])


class Clusterer:
    """Any function. What it draws is unknown, so it is called in order, in the caller's thread."""

    predictable = False  # Whether `rehearse` can tell its draws, so that jobs can run anywhere.
    shares_work = False  # Whether all k together cost little more than one.

    def __init__(self, function: Any, arguments: dict[str, Any], as_frame: bool) -> None:
        self.function, self.arguments, self.as_frame = function, arguments, as_frame

    def labels(
        self, x: Matrix, ks: Sequence[int], rng: RNG, done: Callable[[], object] = checkpoint
    ) -> list[Ints]:
        """The labels for each k. `done` is called after each."""
        found = []
        fit = self._fitter(x, rng)
        for k in ks:
            found.append(fit(k))
            done()
        return found

    def rehearse(self, x: Matrix, ks: Sequence[int], rng: RNG) -> list[RNG]:
        """Make the draws of `labels` and nothing else. Return the stream as each k finds it."""
        return [rng] * len(ks)

    def seconds(self, shape: tuple[int, ...], ks: Sequence[int]) -> float:
        """A rough guess of the time that `labels` spends in kernels."""
        return shape[0] ** 2 * (shape[1] + 20 * len(ks)) * 1e-10

    def _fitter(self, x: Matrix, rng: RNG) -> Callable[[int], Ints]:
        def fit(k: int) -> Ints:
            with using(rng):
                return _labels_of(self.function(self._table(x), k, **self.arguments), x)

        return fit

    def _table(self, x: Matrix) -> Any:
        values = x.values.copy(order="K")  # As in R, the function may change its own copy.
        return frame(values, x.index, x.columns) if self.as_frame else values


class _FastSweep(NamedTuple):
    function: Callable[..., Any]
    takes: Set[str] | None
    make: Callable[..., Clusterer]


_fast_sweeps: list[_FastSweep] = []


def fast_sweep(function: Callable[..., Any], takes: Set[str] | None = None) -> Callable[[M], M]:
    """Declare the `Clusterer` that gives `function`'s answers and makes its draws, but sooner.

    It serves only the calls whose further arguments are all among `takes`, if that is given.
    """

    def declare(make: M) -> M:
        _fast_sweeps.append(_FastSweep(function, takes, make))
        return make

    return declare


def clusterer(function: Any, arguments: Mapping[str, Any], as_frame: bool) -> Clusterer:
    """Pick the quickest way to call `function` that gives its answers and makes its draws."""
    if not callable(function):
        raise TypeError(f"`FUNcluster` must be a function such as rport.kmeans, not {function!r}")
    given = dict(arguments)
    if type(function) is partial and not function.args:
        function, given = function.func, function.keywords | given
    for declared in _fast_sweeps:
        # By identity, since a wrapper that copies a function's attributes may change its answer.
        if declared.function is function and given.keys() <= (declared.takes or given.keys()):
            return declared.make(function, given, as_frame)
    return Clusterer(function, given, as_frame)


def _labels_of(fit: Any, x: Matrix) -> Ints:
    """R's ``fit$cluster``, which finds pam's `clustering` too, as whole numbers."""
    parts = fit if isinstance(fit, Mapping) else {}
    found = (parts.get(name, getattr(fit, name, None)) for name in ("cluster", "clustering"))
    given = next((part for part in found if part is not None), None)
    if given is None:
        raise TypeError(
            "`FUNcluster` must return a result with the component `cluster`, such as "
            f'{{"cluster": labels}}, but it returned a {type(fit).__name__}'
        )
    labels = as_pandas(given, "cluster")
    if labels.shape != (len(x.values),):
        raise RefusedError(
            f"`FUNcluster` returned labels of shape {labels.shape} for {len(x.values)} rows, "
            "and R would recycle them"
        )
    rows = pd.RangeIndex(len(labels)) if x.index is None else x.index
    require_same_order(rows, row_order(labels), "x", "cluster")
    if isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "iu":
        return np.array(labels, dtype=np.int64)
    codes = pd.factorize(labels, sort=True)[0] + 1
    if not codes.all():
        raise RefusedError(
            f"`FUNcluster` returned no label for {x.row(int(codes.argmin()))}, "
            "which R would silently leave out"
        )
    return codes
