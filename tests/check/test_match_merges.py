import numpy as np
import pytest

from rport.check.match_merges import match_merges
from rport.check.verdicts import Verdict
from rport.io.encode import encode


def tree(merge, height):
    parts = {"merge": np.array(merge), "height": np.array(height), "order": np.arange(1, 5)}
    return encode({"tree": parts})


@pytest.mark.parametrize(
    ("merge", "height", "is_matched"),
    [
        ([[-3, -4], [-1, -2], [1, 2]], [1, 1 + 1e-15, 2], True),
        ([[-3, -4], [-1, -2], [1, 2]], [1, 1.001, 2], False),
        ([[-1, -3], [-2, -4], [1, 2]], [1.0, 1, 2], False),
    ],
)
def test_only_the_order_of_tied_merges_is_excused(merge, height, is_matched):
    ours = tree(merge, height)
    matched, found = match_merges("tree", ours, tree([[-1, -2], [-3, -4], [1, 2]], height))
    assert (found.verdict is Verdict.BASIS) == is_matched
    assert (matched is not ours) == is_matched
