"""A file with short lines, comments or stray spaces gives the table that its clean form gives."""

import pandas as pd
import pytest

import rport as r

ROWS = [f'{i},{i / 7:.6f},"say ""{i}"", twice"' for i in range(3000)]


@pytest.mark.parametrize(
    ("changed", "arguments"),
    [
        (lambda row: f"{row}\n", {}),
        (lambda row: f"{row},", {}),
        (lambda row: f"{row}# it's a note\n# and another", {"comment_char": "#"}),
        (lambda row: " " + row.replace(",", " ,\t", 2) + " ", {"strip_white": True}),
        (lambda row: row.replace('"say ', 's"ay '), {}),
        (lambda row: f"{row},more,fields", {"flush": True}),
    ],
)
def test_the_same_table(changed, arguments):
    clean = r.read_csv(text=["a,b,c", *ROWS])
    found = r.read_csv(text=["a,b,c", *ROWS[:5], *map(changed, ROWS[5:])], **arguments)
    pd.testing.assert_frame_equal(found, clean, check_exact=True)
    assert found["c"].iloc[-1] == 'say "2999", twice'


def test_the_first_fault_is_named():
    lines = ["a,b,c", *ROWS[:9], "1,2,3,4", '1,2,"open']
    with pytest.raises(r.RefusedError, match="line 11 has 4 fields"):
        r.read_csv(text=lines)
    with pytest.raises(r.RefusedError, match="a quote in line 12 is never closed"):
        r.read_csv(text=lines, flush=True)
