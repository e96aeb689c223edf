"""What the recordings of R cannot show about `print` and `str`: Python's own kinds of input."""

import datetime
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport import _format
from rport.base.printing import print_text
from rport.base.structure import str_text


@pytest.fixture
def flowers():
    return r.datasets.load("iris").iloc[:2, :2]


def test_print_and_str_write_a_line_and_return_nothing(capsys):
    assert r.print(np.pi, digits=3) is None
    assert r.str([1, 2]) is None
    assert capsys.readouterr().out == "[1] 3.14\n int [1:2] 1 2\n"


def test_a_star_import_leaves_the_builtins():
    assert not {"print", "str"} & set(r.__all__)


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (None, "NULL"),
        (object(), "<object>"),
        (100000, "[1] 100000"),
        (1e5, "[1] 1e+05"),
        (np.float32(0.5), "[1] 0.5"),
        (np.array(2.5), "[1] 2.5"),
        ("a", '[1] "a"'),
        (range(1, 4), "[1] 1 2 3"),
        ([1, None], "[1]  1 NA"),
        ([True, pd.NA], "[1] TRUE   NA"),
        ([1.5, "a", True], '[1] "1.5"  "a"    "TRUE"'),
        ([np.nan, _format.NAN], "[1]  NA NaN"),
        ([2**62 + 1], "[1] 4611686018427387905"),
        (pd.Series([2**53 + 1, None], dtype="Int64"), "[1] 9007199254740993               NA"),
        (np.ma.array([1.5, 2], mask=[0, 1]), "[1] 1.5  NA"),
        (pd.Series([1, None], dtype="Int64"), "[1]  1 NA"),
        (pd.Series([1.5, None], dtype="float64[pyarrow]"), "[1] 1.5  NA"),
        (pd.Series(["a", None], dtype="string"), '[1] "a" NA '),
        (pd.Series(pd.to_datetime(["2020-01-02", None])), '[1] "2020-01-02" NA          '),
        ([[1, 2], [3, 4]], "     [,1] [,2]\n[1,]    1    2\n[2,]    3    4"),
        ([[1], [2, 3]], "[[1]]\n[1] 1\n\n[[2]]\n[1] 2 3\n"),
        ({"a": {"b": None}}, "$a\n$a$b\nNULL\n\n"),
    ],
)
def test_python_values_print_as_their_r_counterparts(x, text):
    assert print_text(x) == text
    assert str_text(x)


def test_a_frame_is_a_matrix_if_rport_made_it_so(flowers):
    scaled = r.scale(flowers)
    assert print_text(flowers).splitlines()[1].startswith("1 ")
    assert print_text(flowers, matrix=True).splitlines()[1].startswith("[1,]")
    assert print_text(scaled, matrix=False).splitlines()[1].startswith("1 ")
    assert 'attr(,"scaled:center")' in print_text(scaled)
    for part in (scaled.head(1), scaled.iloc[:, :1]):
        assert print_text(part).splitlines()[1].startswith("[1,]")
        assert "attr" not in print_text(part)
    assert str_text(scaled.assign(name=["a", "b"])).startswith("'data.frame'")


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (1.5, {"digits": 0}, "`digits`"),
        (1.5, {"digits": 23}, "`digits`"),
        (1.5, {"right": True}, "`right` does not apply"),
        (1.5, {"matrix": True}, "`matrix` does not apply"),
        (1.5, {"digts": 3}, "`digts` does not apply"),
        (1.5, {"na_print": 0}, "`na_print` must be text"),
        (pd.DataFrame({"a": [1]}), {"zdigits": 2}, "`zdigits` does not apply"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), {"matrix": True}, "different types"),
        (np.zeros((2, 2, 2)), {}, "3 dimensions"),
        (1j, {}, "complex"),
    ],
)
def test_bad_input_is_named(x, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        print_text(x, **arguments)


@pytest.mark.parametrize("seed", range(8))
def test_a_style_does_not_depend_on_the_order_or_repetition_of_the_numbers(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=40).round(rng.integers(0, 9)) * 10.0 ** rng.integers(-6, 7)
    x[-1] = x[0] / 64
    many = np.append(np.tile(x[:-1], 5000), x[-1])
    for digits in (2, 7, 15, 17):
        assert (
            _format.format_numbers(many, digits)[-1] == _format.format_numbers(x[::-1], digits)[0]
        )


@pytest.mark.parametrize("digits", [1, 4, 7, 15])
def test_printed_numbers_are_right_to_their_digits(digits):
    rng = np.random.default_rng(digits)
    for power in range(-300, 300, 7):
        x = rng.normal(size=5) * 10.0**power
        read = np.array(_format.format_numbers(x, digits), dtype=float)
        np.testing.assert_allclose(read, x, rtol=0.55 * 10.0 ** (1 - digits))


def test_large_distances_print_without_a_square_matrix():
    d = r.dist(np.arange(3000.0))
    tracemalloc.start()
    with r.options(max_print=6000):
        text = str(d)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert text.endswith("omitted 2997 rows ]")
    assert peak < np.asarray(d).nbytes / 4


def test_digits_of_one_call_reach_no_other_thread():
    seen = []

    class Spy:
        def _text(self):
            other = threading.Thread(target=lambda: seen.append(print_text(np.pi)))
            other.start()
            other.join()
            return print_text(np.pi)

    assert print_text(Spy(), digits=2) == "[1] 3.1"
    assert seen == [print_text(np.pi)] == ["[1] 3.141593"]


def test_options_hold_until_the_block_ends():
    with r.options(digits=3, width=10):
        assert print_text([np.pi, 1]) == "[1] 3.14\n[2] 1.00"
    assert print_text([np.pi, 1]) == "[1] 3.141593 1.000000"


DAYS = pd.date_range("2020-03-01", periods=20)
DATES = pd.Series(DAYS.date)
HOURS = pd.Series(pd.date_range("2020-03-01 10:00", periods=20, freq="h", tz="Asia/Seoul"))


@pytest.mark.parametrize(
    ("x", "text"),
    [
        (datetime.date(2020, 3, 1), ' Date[1:1], format: "2020-03-01"'),
        (np.array(["2020-03-01", "NaT"], "M8[D]"), ' Date[1:2], format: "2020-03-01" NA'),
        (
            DATES,
            ' Date[1:20], format: "2020-03-01" "2020-03-02" "2020-03-03" "2020-03-04" '
            '"2020-03-05" ...',
        ),
        (
            DATES[:2].set_axis(["a", "b"]),
            ' Date[1:2], format: "2020-03-01" "2020-03-02"\n - attr(*, "names")="a" "b"',
        ),
        (
            HOURS,
            ' POSIXct[1:20], format: "2020-03-01 10:00:00" "2020-03-01 11:00:00" '
            '"2020-03-01 12:00:00" ...',
        ),
        (HOURS[:0], ' \'POSIXct\' num(0) \n - attr(*, "tzone")= chr "Asia/Seoul"'),
        ({"a": DAYS}, 'List of 1\n $ a: POSIXct[1:20], format: "2020-03-01" "2020-03-02" ...'),
        (
            pd.DataFrame({"a": DATES[:3], "b": pd.to_timedelta([1.5, 2, 3600], unit="s")}),
            "'data.frame':\t3 obs. of  2 variables:\n"
            ' $ a: Date, format: "2020-03-01" "2020-03-02" ...\n'
            " $ b: 'difftime' num  1.5 2 3600\n"
            '  ..- attr(*, "units")= chr "secs"',
        ),
    ],
)
def test_str_shows_dates_and_times_as_r_does(x, text):
    assert str_text(x) == text


@pytest.mark.parametrize(
    ("style", "lines"),
    [
        ({"quote": True}, ["       n     t", '1 " 1.5"   "a"', '2 "  NA"    NA', '3 "20.0" "bcd"']),
        ({"right": False}, ["  n    t   ", "1  1.5 a   ", "2   NA <NA>", "3 20.0 bcd "]),
        ({"na_print": "-"}, ["     n   t", "1  1.5   a", "2   NA   -", "3 20.0 bcd"]),
    ],
)
def test_a_data_frame_takes_the_arguments_of_a_matrix(style, lines):
    x = pd.DataFrame({"n": [1.5, None, 20], "t": ["a", None, "bcd"]})
    assert print_text(x, **style).splitlines() == lines


def test_a_frame_that_is_shown_as_a_matrix_takes_row_names(flowers):
    scaled = r.scale(flowers)
    unmarked = pd.DataFrame(scaled.to_numpy(), columns=scaled.columns)
    assert print_text(scaled, row_names=False) == print_text(unmarked, row_names=False)


@pytest.mark.parametrize(
    ("value", "text"),
    [(1e5, "1e+05"), (100_000, "100000"), (110_000.0, "110000"), (0.1 + 0.2, "0.3"), (None, "NA")],
)
def test_as_character(value, text):
    assert _format.as_string(value) == text
