"""Timing each case in rport, in R and in its peers."""

import re
import time
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from cases import Case, Peer
from rpy2 import robjects

import rport as r
from rport.check.compare_values import compare
from rport.io.embedded import value_of
from rport.io.encode import encode

BUDGET = 0.7  # Seconds after which a call that has had its runs is not repeated.

# R times itself, so that rpy2's overhead is not counted against it.
_TIME_IN_R = """function(code, budget) {
  call <- str2lang(code)
  best <- Inf
  spent <- 0
  while (spent < budget) {
    set.seed(1)
    value <- suppressWarnings({
      start <- Sys.time()
      answer <- eval(call, globalenv())
      end <- Sys.time()
      answer
    })
    took <- as.numeric(end) - as.numeric(start)
    best <- min(best, took)
    spent <- spent + took + 1e-3
  }
  list(best, value)
}"""


def report(only: str) -> bool:
    """Print the table. Returns whether every answer was R's."""
    warnings.simplefilter("ignore")
    robjects.r("suppressMessages({library(cluster); library(factoextra)})")
    print("| Call | rport | R | Peer | Shortcut | Answer |\n" + "| --- " * 6 + "|")
    agreed = True
    for title, make in _all_cases():
        if re.search(only, title):
            cells, same = _row(make())
            agreed &= same
            print(f"| {' | '.join([title, *cells])} |", flush=True)
    return agreed


def _all_cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    """Those of cases.py, and then those of each cases_FAMILY.py beside it."""
    for path in sorted(Path(__file__).parent.glob("cases*.py")):
        yield from import_module(path.stem).cases()


def _row(case: Case) -> tuple[list[str], bool]:
    r.set_seed(1)
    value = case.ours()
    ours = _best(case.ours, lambda: r.set_seed(1))
    peers = [_beside(ours, peer) for peer in (case.peer, case.shortcut)]
    for name, given in case.inputs.items():
        robjects.globalenv[name] = r.to_r(given)
    seconds, theirs = robjects.r(_TIME_IN_R)(case.in_r, BUDGET)
    verdict, agrees = "not compared", True
    if case.rules is not None:
        found = compare(encode(value), value_of(theirs), case.rules)
        agrees = found.agrees
        verdict = str(found.verdict) if agrees else f"DIFFERENT: {found.detail}"
    robjects.r("rm(list = ls()); gc()")
    target = case.r_target or (1 if seconds[0] >= 0.1 else None)
    return [shown(ours), _ratio(seconds[0] / ours, target), *peers, verdict], agrees


def _beside(ours: float, peer: Peer | None) -> str:
    return "" if peer is None else f"{_ratio(_best(peer.call) / ours, peer.target)} {peer.name}"


def _best(call: Callable[[], Any], before: Callable[[], Any] = lambda: None) -> float:
    time.sleep(0.3)  # The last contender's BLAS and OpenMP threads spin for a while.
    times: list[float] = []
    end = time.perf_counter() + BUDGET
    while len(times) < 3 or time.perf_counter() < end:
        before()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def _ratio(ratio: float, target: float | None) -> str:
    if target is not None and ratio < target:
        return f"**{ratio:.2f}x** (target {target:g})"
    return f"{ratio:.1f}x"


def shown(seconds: float) -> str:
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * size:.3g} {unit}"
