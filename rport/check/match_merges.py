"""Matching two trees whose merges of equal height were listed in the order that rounding gave."""

import numpy as np

from rport._core.types import Ints
from rport.check.bounds import THROUGH_LAPACK, part_at, with_part
from rport.check.verdicts import SAME, Comparison, Verdict
from rport.io.values import RValue


def match_merges(path: str, ours: RValue, theirs: RValue) -> tuple[RValue, Comparison]:
    """Our value with R's list of merges, if both trees have the same clusters at the same heights.

    Any other value comes back as it is, for the comparer to report.
    """
    mine, other = (part_at(value, f"{path}$merge") for value in (ours, theirs))
    if mine.shape != other.shape or len(mine.shape) != 2 or np.array_equal(mine.data, other.data):
        return ours, SAME
    steps = _same_steps(*(merge.data.reshape(2, -1).T for merge in (mine, other)))
    if steps is None:
        return ours, SAME
    heights = part_at(ours, f"{path}$height").data
    if np.abs(heights[steps] - heights).max() > THROUGH_LAPACK * np.abs(heights).max():
        return ours, SAME
    for part in (f"{path}$merge", f"{path}$order"):  # Of two branches, the earlier is on the left.
        ours = with_part(ours, part, part_at(theirs, part))
    return ours, Comparison(Verdict.BASIS, detail=f"{path}: tied merges come in another order")


def _same_steps(ours: Ints, theirs: Ints) -> list[int] | None:
    """For each of R's merges, which of ours makes that cluster. None if one has no match."""
    step_of = {frozenset(pair): step for step, pair in enumerate(ours.tolist())}
    steps: list[int] = []
    for pair in theirs.tolist():
        branches = frozenset(branch if branch < 0 else steps[branch - 1] + 1 for branch in pair)
        if branches not in step_of:
            return None
        steps.append(step_of[branches])
    return steps
