"""readRDS and saveRDS without R. test_through_r.py takes them through R."""

import gzip
import lzma
import struct
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core import memory
from rport._format.numbers import is_nan
from rport.io import limits
from rport.io.stream_parser import Parser
from rport.io.unserialize import read_workspace
from rport.io.values import UnreadableError
from tests.paths import DATA, ROOT

HEADER = b"X\n" + struct.pack(">3i", 2, 0x40000, 0x20300)
LIST, REAL, TEXT, NULL = 19, 14, 16, 254


def words(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


@pytest.fixture
def from_r(data):
    return r.readRDS(data / "objects.rds")


def test_a_tree_from_r_can_be_cut(from_r):
    tree = from_r["tree"]
    assert tree.call == 'hclust(d = dist(x[, -1]^2, "manhattan"), method = "ward.D2")'
    r.assert_same(r.cutree(tree, 2), from_r["cut"])


def test_fits_from_r_can_be_used(from_r):
    arrests = r.datasets.load("USArrests")
    r.assert_same(r.kmeans(from_r["scaled"], 2, rng=r.RNG(1)), from_r["fit"])
    assert list(from_r["fit"].centers.index) == [1, 2]
    assert r.fitted(from_r["fit"]).shape == (6, 4)
    r.assert_same(r.scale(arrests[:6]), from_r["scaled"])
    predicted = r.predict(from_r["pca"], arrests[:2])
    pd.testing.assert_frame_equal(predicted, from_r["predicted"], rtol=0, atol=1e-10)


def test_compact_forms(from_r):
    assert from_r["sequence"].tolist() == [1, 2, 3, 4, 5]
    assert from_r["sorted"].tolist() == [1, 2, 3]
    assert from_r["deferred"]["whole"].tolist() == ["1", None, "100000"]
    assert from_r["deferred"]["real"].tolist() == ["1e+05", "0.1", "0.333333333333333"]


def test_a_data_frame_keeps_its_types_and_gaps(from_r):
    frame = from_r["frame"]
    assert frame.isna().to_numpy().tolist() == [[0, 1, 0, 1, 0], [1, 0, 1, 0, 1]]
    assert (frame["n"].dtype, frame["yes"].dtype) == ("Int64", "boolean")
    assert (frame["word"][0], frame["day"][0]) == ("Año", pd.Timestamp("2020-02-29"))
    assert list(frame["kind"].cat.categories) == ["b", "a"]
    assert list(from_r["subset"].index) == ["2", "3"]


@pytest.mark.parametrize("compress", [True, False, "bzip2", "xz", "zstd"])
def test_there_and_back(from_r, tmp_path, compress):
    r.saveRDS(from_r, tmp_path / "a.rds", compress=compress)
    back = r.readRDS(tmp_path / "a.rds")
    assert r.assert_same(back, from_r).verdict == "identical"
    assert repr(back["fit"]) == repr(from_r["fit"])


def test_integers_that_r_cannot_hold(tmp_path):
    r.saveRDS([-(2**31), 2**40], tmp_path / "a.rds")
    assert r.readRDS(tmp_path / "a.rds").tolist() == [-(2**31), 2**40]
    with pytest.raises(ValueError, match="9007199254740993"):
        r.saveRDS([2**53 + 1], tmp_path / "a.rds")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.rds"
    r.saveRDS(1, path)
    endless = {}
    endless["self"] = endless
    for bad, error in [(["a\0"], ValueError), (object(), TypeError), (endless, ValueError)]:
        with pytest.raises(error):
            r.saveRDS(bad, path)
    assert r.readRDS(path) == 1
    assert list(tmp_path.iterdir()) == [path]


def test_a_frame_that_r_cannot_hold(tmp_path):
    with pytest.raises(ValueError, match="'a' twice"):
        r.saveRDS(pd.DataFrame({"x": [1, 2]}, index=["a", "a"]), tmp_path / "a.rds")
    with pytest.raises(TypeError, match="no matrix"):
        r.saveRDS(r.datasets.load("iris"), tmp_path / "a.rds", matrix=True)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is empty"),
        (b"a,b\n1,2\n", "is not an RDS file"),
        (b"RDX3\nX\n", r"written by save\(\)"),
        (HEADER + words(REAL, 3) + bytes(16), "is truncated"),
        (HEADER + words(NULL, NULL), "is damaged"),
        (HEADER + words(REAL, 2**31 - 1), "limit of 2 GiB"),
        (HEADER + words(REAL, -1, 1, 0), "limit of 2 GiB"),
        (HEADER + words(LIST, limits.MAX_OBJECTS, NULL), "objects"),
        (HEADER + words(TEXT, limits.MAX_STRINGS + 1, 9, 0), "strings"),
        (HEADER + words(LIST, 1) * (limits.MAX_NESTING + 1) + words(NULL), "100 levels"),
        (HEADER + words(LIST, 1) * (limits.MAX_LINKS + 1) + words(NULL), "links"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(tmp_path, content, problem):
    (tmp_path / "a.rds").write_bytes(gzip.compress(content))
    with pytest.raises(ValueError, match=rf"a\.rds .*{problem}"):
        r.readRDS(tmp_path / "a.rds")


def test_an_empty_matrix_cannot_claim_any_size(tmp_path):
    r.saveRDS(np.empty((0, 2**31 - 1)), tmp_path / "a.rds")
    with pytest.raises(ValueError, match="claims 2,147,483,647"):
        r.readRDS(tmp_path / "a.rds")


def test_nesting_up_to_the_limit(tmp_path):
    (tmp_path / "a.rds").write_bytes(HEADER + words(LIST, 1) * limits.MAX_NESTING + words(NULL))
    assert str(r.readRDS(tmp_path / "a.rds")).count("[") == limits.MAX_NESTING


@pytest.mark.filterwarnings("ignore::rport.DataWarning")
def test_damage_anywhere_gives_a_value_or_a_clear_error(data, tmp_path):
    whole = lzma.decompress((data / "objects.rds").read_bytes())
    rng, refused = np.random.default_rng(1), 0
    for at in rng.integers(len(whole), size=300):
        (tmp_path / "a.rds").write_bytes(whole[:at] + rng.bytes(1) + whole[at + 1 :])
        try:
            r.readRDS(tmp_path / "a.rds")
        except (UnreadableError, r.TooLargeError):
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("path", sorted((DATA / "encodings").iterdir()), ids=lambda path: path.name)
def test_every_encoding(path):
    found = r.load(path)["d"] if path.suffix == ".rda" else r.readRDS(path)
    np.testing.assert_array_equal(found["v"], [0.1, np.nan, np.nan, -np.inf])
    assert is_nan(found["v"]).tolist() == [False, False, True, False]
    assert found["n"].tolist() == [1, pd.NA]
    assert found["text"].tolist() == ['a b\n"é?\\', "", None]
    assert (found["z"], found["bytes"], found["steps"].tolist()) == (1j, b"\0\xff", [1, 2, 3])
    assert found["f"].r_type == "function"


def test_ascii_with_the_line_ends_of_windows(tmp_path):
    text = (DATA / "encodings" / "3-hexadecimal.rds").read_bytes().replace(b"\r", b"")
    (tmp_path / "a.rds").write_bytes(text.replace(b"\n", b"\r\n"))
    assert r.readRDS(tmp_path / "a.rds")["text"][0] == 'a b\n"é?\\'


def test_each_reader_names_the_other(data):
    with pytest.raises(ValueError, match="`readRDS`"):
        r.load(data / "objects.rds")
    with pytest.raises(ValueError, match="`load`"):
        r.readRDS(data / "workspace.RData")


def test_save_takes_named_objects(tmp_path):
    r.save({}, tmp_path / "a.rda")
    assert r.load(tmp_path / "a.rda") == {}
    for bad in ([1], {1: 2}, {"": 2}):
        with pytest.raises(TypeError, match="`objects`"):
            r.save(bad, tmp_path / "a.rda")


@pytest.mark.parametrize("count", [3, 100, 70_000])
def test_strings_of_every_kind(tmp_path, count):
    texts = (["a", "", None, "서울", "b" * 300] * count)[:count]
    r.saveRDS(np.array(texts, dtype=object), tmp_path / "a.rds")
    assert r.readRDS(tmp_path / "a.rds").tolist() == texts
    with pytest.raises(ValueError, match="NUL"):
        r.saveRDS([*texts, "a\0b"], tmp_path / "a.rds")


def test_bytes_that_are_no_text_are_named(tmp_path):
    (tmp_path / "a.rds").write_bytes(HEADER + words(TEXT, 1, 9, 3) + b"A\xf1o")
    with pytest.warns(r.DataWarning, match="not valid in its encoding"):
        assert r.readRDS(tmp_path / "a.rds") == "A\\xf1o"


def test_reading_touches_nothing_that_other_threads_share(data, monkeypatch):
    def refuse(*args, **kwargs):
        raise SystemExit("process-wide state was changed")

    monkeypatch.setattr(sys, "setrecursionlimit", refuse)
    monkeypatch.setattr(r.options, "__init__", refuse)
    filters, read, seen = list(warnings.filters), Parser.spend, []

    def spend(parser, size):
        seen.append(warnings.filters == filters)
        read(parser, size)

    monkeypatch.setattr(Parser, "spend", spend)
    read_workspace(data / "containers.RData")
    assert len(seen) > 100
    assert all(seen)


def test_a_save_that_cannot_fit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 10**7)
    with pytest.raises(r.TooLargeError, match="400,000 values for R"):
        r.saveRDS(pd.Series(0.0, index=np.arange(400_000) + 1), tmp_path / "a.rds")
    assert not list(tmp_path.iterdir())


def test_tables_and_fits_load_without_the_libraries_that_draw(data):
    program = (
        "import sys, rport as r; r.readRDS(sys.argv[1]);"
        "sys.exit(str({'matplotlib', 'plotnine'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", program, data / "objects.rds"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.stderr.strip() == "set()"
