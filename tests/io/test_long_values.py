"""Long vectors of text and long lists, which are read and written many items at a time."""

import random
import struct
import subprocess

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport.io.serialize import serialized
from rport.io.unserialize import read_bytes
from rport.io.values import UnreadableError, strings

# Nine bytes and a tab look like the type of a string, and the long ones like its flags.
TEXTS = [None, "", "nine byte", "\t", "\t" * 9, "é", "서울", "NA", "x" * 300]
LONG = ["y" * 0x8009, "z" * 0x40009]
NATIVE, LATIN1, UTF8 = 9, 9 | 1 << 14, 9 | 1 << 15


def stream_of(items, order):
    """A character vector as R's `serialize` writes one, from each string's flags and bytes."""
    head = (b"X\n" if order == ">" else b"B\n") + struct.pack(f"{order}5i", 2, 0, 0, 16, len(items))
    return head + b"".join(
        struct.pack(f"{order}2i", flags, -1 if raw is None else len(raw)) + (raw or b"")
        for flags, raw in items
    )


@pytest.mark.parametrize("order", [">", "<"])
@pytest.mark.parametrize("odd", [[], ["ü"], LONG, ["a\0b"]], ids=["none", "latin1", "long", "zero"])
def test_many_strings_are_read_as_each_is(order, odd):
    draw = random.Random(1)
    texts = draw.choices(TEXTS, k=40_000)
    for text in odd * 3:
        texts[draw.randrange(len(texts))] = text

    def item(text):
        if text is None:
            return NATIVE, None
        if text == "ü":
            return LATIN1, text.encode("latin1")
        return draw.choice([NATIVE, UTF8]), text.encode()

    assert read_bytes(stream_of(list(map(item, texts)), order), "x").data == texts


def test_a_stray_byte_among_many_strings_is_shown():
    items = [(NATIVE, b"abc")] * 1000
    items[700] = NATIVE, b"a\xffc"
    with pytest.warns(r.DataWarning, match="not valid in its encoding"):
        found = read_bytes(stream_of(items, ">"), "x").data
    assert found == ["abc"] * 700 + ["a\\xffc"] + ["abc"] * 299


def test_many_strings_are_written_as_each_is():
    texts = random.Random(2).choices(TEXTS, k=1000)
    items = [(NATIVE, None) if text is None else (UTF8, text.encode()) for text in texts]
    header = len(b"X\n") + 12
    assert serialized(strings(texts))[header:] == stream_of(items, ">")[header:]


def test_many_strings_that_are_cut_short():
    with pytest.raises(UnreadableError, match="truncated"):
        read_bytes(serialized(strings(["abc"] * 5000))[:-1], "x")


@pytest.mark.parametrize("order", [">", "<"])
def test_many_vectors_are_read_as_each_is(order):
    """In runs of each type, over several of the reader's blocks, with numbers like the heads."""
    rng = np.random.default_rng(3)
    types = {10: ("logical", "i4"), 13: ("integer", "i4"), 14: ("double", "f8")}
    codes = np.repeat(rng.choice(list(types), 40), rng.integers(1, 400, 40)).tolist()
    lengths = rng.choice([0, 1, 5, 256, 257], len(codes), p=[0.1, 0.2, 0.5, 0.195, 0.005])
    lengths[: len(codes) // 2] = np.repeat([5, 0, 1], 300).take(range(len(codes) // 2), mode="wrap")
    arrays = [rng.integers(0, 15, length) for length in lengths]
    body = b"".join(
        struct.pack(f"{order}2i", code, len(x)) + x.astype(order + types[code][1]).tobytes()
        for code, x in zip(codes, arrays, strict=True)
    )
    head = (b"X\n" if order == ">" else b"B\n") + struct.pack(f"{order}5i", 2, 0, 0, 19, len(codes))
    found = read_bytes(head + body, "x").data
    assert [(x.kind, x.data.dtype) for x in found] == [types[code] for code in codes]
    assert [x.data.tolist() for x in found] == [x.tolist() for x in arrays]
    with pytest.raises(UnreadableError, match="truncated"):
        read_bytes(head + body[: len(body) // 2], "x")


@pytest.mark.parametrize(
    "elements",
    [
        [np.array([1.5, np.nan]), 2.0, np.nan, np.zeros(0)],
        [np.array([1, 2]), 3],
        [np.array([1.0, 2.0])],
        [np.array([True, False]), True],
        [np.array([1, 2]), pd.Series([1, None], dtype="Int64")],
        [np.array([1.0, 2.0]), pd.Series([1.0], ["a"]), np.eye(2), 1, "a", None],
    ],
    ids=["doubles", "integers", "alike", "logicals", "NA", "mixed"],
)
def test_a_long_list_arrives_as_a_short_one_does(elements, tmp_path):
    def read(times):
        r.saveRDS(r.RList(elements * times), tmp_path / "x.rds")
        return r.readRDS(tmp_path / "x.rds")

    short, long = read(1), read(500)
    assert [(type(x), repr(x)) for x in long] == [(type(x), repr(x)) for x in short] * 500
    long[0][:] = 0
    assert list(map(repr, long[1:])) == list(map(repr, short * 500))[1:]


@pytest.mark.parametrize("single", [1.5, 2, True])
def test_a_long_list_of_single_values(single, tmp_path):
    r.saveRDS(r.RList([single] * 500), tmp_path / "x.rds")
    assert list(map(repr, r.readRDS(tmp_path / "x.rds"))) == [repr(single)] * 500


def test_elements_with_the_same_names_share_nothing(tmp_path):
    r.saveRDS([pd.Series([1.0, 2.0], ["a", "b"])] * 2, tmp_path / "x.rds")
    first, second = r.readRDS(tmp_path / "x.rds")
    first.index.name = "changed"
    assert second.index.name is None
    assert second.to_dict() == {"a": 1.0, "b": 2.0}


def test_a_wide_table_keeps_its_columns(tmp_path):
    wide = pd.DataFrame(np.arange(30.0).reshape(3, 10), columns=list("abcdefghij"))
    wide.loc[1, "c"] = np.nan
    r.saveRDS(wide, tmp_path / "x.rds")
    pd.testing.assert_frame_equal(r.readRDS(tmp_path / "x.rds"), wide)


@pytest.mark.live
def test_repeated_functions_go_back_as_they_came(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make = """long <- function(last) eval(parse(text = paste(
            "function(x) {", strrep("x <- x + 1;", 60), last, "}")), globalenv())
        f <- compiler::cmpfun(long("x")); g <- compiler::cmpfun(long("-x"))
        counter <- function() local({ n <- 0; function() n <<- n + 1 })
        saveRDS(list(f, f, g, f, g, g, counter(), counter(), counter()), "x.rds")"""
    subprocess.run(["Rscript", "-e", " ".join(make.replace(")\n", ");").split())], check=True)
    r.saveRDS(r.readRDS("x.rds"), "y.rds")
    calls = 'x <- readRDS("y.rds"); cat(sapply(x[1:6], do.call, list(0)), x[[8]](), x[[9]]())'
    assert subprocess.check_output(["Rscript", "-e", calls]) == b"60 60 -60 60 -60 -60 1 1"
