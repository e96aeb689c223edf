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


def test_many_strings_are_written_as_each_is():
    texts = random.Random(2).choices(TEXTS, k=1000)
    items = [(NATIVE, None) if text is None else (UTF8, text.encode()) for text in texts]
    header = len(b"X\n") + 12
    assert serialized(strings(texts))[header:] == stream_of(items, ">")[header:]


def test_many_strings_that_are_cut_short():
    with pytest.raises(UnreadableError, match="truncated"):
        read_bytes(serialized(strings(["abc"] * 5000))[:-1], "x")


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
