"""Reading a text table of 100 MB, and the small functions, on synthetic data."""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd
from cases import Case, Peer, table

import rport as r

FILE_BYTES = 10**8
NEAR_PANDAS = 1 / 1.5


def read_csv(with_text: bool) -> Case:
    part = table("shapeless", 20_000, 4 if with_text else 20, True).round(6)
    if with_text:
        part["id"] = [f"customer{number}" for number in range(len(part))]
        part["region"] = np.resize(["north", "south", "far east"], len(part))
    header, rows = part.to_csv(index=False, lineterminator="\n").split("\n", 1)
    copies = FILE_BYTES // len(rows)
    data = f"{header}\n{rows * copies}".encode()
    return Case(
        lambda: r.read_csv(data),
        "read.csv(text = c(header, rep(rows, copies)))",
        {"header": header, "rows": rows.rstrip(), "copies": copies},
        shortcut=Peer("pandas", lambda: pd.read_csv(BytesIO(data)), NEAR_PANDAS),
    )


def col_means() -> Case:
    x = table("shapeless", 1_000_000, 20, True)
    return Case(lambda: r.colMeans(x), "colMeans(x)", {"x": x}, Peer("pandas", x.mean))


def aggregate() -> Case:
    x = table("shapeless", 200_000, 20, True)
    groups = np.arange(len(x)) % 8
    return Case(
        lambda: r.aggregate(x, [groups], "mean"),
        "aggregate(x, list(groups), mean)",
        {"x": x, "groups": groups},
        shortcut=Peer("pandas", lambda: x.groupby(groups).mean()),
    )


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "read_csv, 100 MB of numbers", partial(read_csv, False)
    yield "read_csv, 100 MB of numbers and text", partial(read_csv, True)
    yield "colMeans, 1,000,000 x 20 frame", col_means
    yield "aggregate, 200,000 x 20 frame in 8 groups", aggregate
