"""The script's own functions as arguments. The fixtures of the heat maps have more of them."""

import numpy as np
import pytest

import rport as r
from rport.check.callbacks import Callback, UnknownArgumentsError
from rport.io.encode import encode


def stand_in(*turns):
    return Callback(
        "FUN", [encode({"arguments": {"x": given}, "value": value}) for given, value in turns]
    )


def test_it_answers_each_turn_once_and_only_to_what_r_gave():
    function = stand_in((np.array([1.0, 2.0]), "a"), (3, "b"), (3, "c"))
    assert [function(3), function(np.array([1.0, 2.0])), function(3)] == ["b", "a", "c"]
    with pytest.raises(UnknownArgumentsError, match="`FUN`"):
        function(3)


def test_distances_that_differ_in_the_last_bit_get_no_answer():
    function = stand_in((r.dist([0, 1, 3]), "tree"))
    with pytest.raises(UnknownArgumentsError):
        function(r.dist([0, 1, np.nextafter(3, 4)]))
