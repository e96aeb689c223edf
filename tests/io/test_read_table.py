"""What the fixtures cannot show of the readers: sources, messages, large files and replay."""

import gzip
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.check.recording import read_recording
from rport.check.replay import replay_call
from rport.check.verdicts import Verdict
from rport.io import text_fields
from rport.io.values import strings
from tests.paths import ROOT

TEXT = "año,n\nNone,1\n,NA\n"


@pytest.mark.parametrize(
    ("source", "encoding"),
    [
        (io.StringIO(TEXT), ""),
        (io.BytesIO(TEXT.encode()), ""),
        (gzip.compress(TEXT.encode(), mtime=0), ""),
        (TEXT.encode("utf-8-sig"), "UTF-8-BOM"),
        (TEXT.replace("\n", "\r\n").encode("utf-16"), "UTF-16"),
        (TEXT.encode("cp1252"), "cp1252"),
    ],
)
def test_every_source_gives_the_same_table(source, encoding):
    expected = pd.DataFrame({"año": ["None", ""], "n": pd.array([1, None], "Int64")})
    pd.testing.assert_frame_equal(r.read_csv(source, fileEncoding=encoding), expected)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        ("a\nb\nñ\n".encode("cp1252"), {}, "line 3 is not utf-8.*`fileEncoding`"),
        ("a,b\n".encode("utf-16-le"), {}, "UTF-16"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], {}, "cut short"),
        (b"a\n1\n", {"fileEncoding": "klingon"}, "not a known encoding"),
        (b"Sales\na,b,c\n1,2,3\n", {}, "`skip`"),
        (b'a,b\n1,2\n"x,3\n', {}, "quote in line 3 is never closed"),
        (b"a,b\n" + b"1,2\n" * 9 + b"1,2,3\n", {}, "line 11 has 3 fields"),
        (b"a,b\n1,2\n3\n", {"fill": False}, "line 3 has 1 fields"),
        (b"a\n1\n2\nn/a\n4\n", {"colClasses": "numeric"}, "'a' is numeric, but row 3 .* 'n/a'"),
        (b"a,b\nx,1\n", {"row_names": 0}, "a number from 1 to 2"),
        (b"a,b\nx,1\nx,2\n", {"row_names": 1}, "'x' is repeated"),
        (b"a,b\n", {"sep": ", "}, "`sep`"),
        ("https://example.invalid/a.csv", {}, "URL"),
    ],
)
def test_the_cause_is_named(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        r.read_csv(data, **arguments)


def test_another_separator_is_pointed_out():
    with pytest.warns(r.ExtraWarning, match="read_csv2"):
        r.read_csv(text="a;b\n1;2")


def test_a_column_keeps_its_text_where_a_part_looks_like_numbers(monkeypatch):
    monkeypatch.setattr(text_fields, "_FIELDS_IN_CHUNK", 1)
    codes = ["007"] * 1000 + ["True"] * 1000 + ["x"]
    assert r.read_csv(text=["code", *codes])["code"].tolist() == codes


def test_the_quick_way_and_the_slow_way_agree():
    rng = np.random.default_rng(1)
    numbers = rng.normal(size=3000) * 10.0 ** rng.integers(-3, 9, 3000)
    fields = [f"{number:.{at % 14}f}" for at, number in enumerate(numbers)]
    quick = r.read_csv(text=fields, header=False)
    slow = r.read_csv(text=[f" {field}\n" for field in fields], header=False)
    pd.testing.assert_frame_equal(quick, slow, check_exact=True)


def test_a_table_that_cannot_fit_is_refused():
    text = "," * 20_000 + "\n" + "1\n" * 20_000
    with r.options(memory=2**28), pytest.raises(r.TooLargeError, match="nrows"):
        r.read_csv(text=text)


def test_a_replay_opens_no_file(tmp_path):
    (tmp_path / "own.csv").write_text("a\n1\n", "utf-8")
    call = read_recording(ROOT / "fixtures" / "read_table.rds").calls
    call = next(call for call in call if call.function == "read.csv")
    path = replace(call.arguments[0], value=strings([str(tmp_path / "own.csv")]))
    replayed = replay_call(replace(call, arguments=[path]), {})
    assert replayed.comparison.verdict is Verdict.NOT_COVERED
