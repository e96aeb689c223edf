"""The calls of the cluster package's other algorithms that the benchmark times."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from cases import Case, table

import rport as r

TIMES_R = 5


def _case(function: str, kind: str, n: int, p: int, arguments: dict[str, Any]) -> Case:
    x = table(kind, n, p, frame=True)
    if function == "daisy":  # Half of the columns become factors.
        for name in x.columns[::2]:
            x[name] = pd.Categorical(x[name].round().astype(int).astype(str))
    listed = "".join(f", {name.replace('_', '.')} = {value!r}" for name, value in arguments.items())
    call = partial(getattr(r, function), x, **arguments)
    return Case(call, f"cluster::{function}(x{listed})", {"x": x}, r_target=TIMES_R)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Each case's title, and a function that makes its input."""
    timed: list[tuple[str, str, int, int, dict[str, Any]]] = [
        ("daisy", "clustered", 4000, 10, {}),
        ("agnes", "clustered", 1200, 10, {}),
        ("agnes", "tied", 1200, 4, {"method": "ward"}),
        ("diana", "clustered", 1000, 10, {}),
        ("diana", "tied", 1000, 3, {}),
        ("clara", "clustered", 200_000, 10, {"k": 8, "samples": 50}),
        ("clara", "shapeless", 20_000, 20, {"k": 10, "sampsize": 1000}),
        ("clara", "clustered", 1000, 4, {"k": 3, "samples": 2000}),
        ("fanny", "clustered", 1000, 5, {"k": 4, "memb_exp": 1.2}),
    ]
    for function, kind, n, p, arguments in timed:
        yield (
            f"{function}, {n:,} x {p} {kind} frame",
            partial(_case, function, kind, n, p, arguments),
        )
