import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rport as r
from rport._core import memory

MEGABYTE = 10**6


@pytest.mark.parametrize(
    ("controller", "limit_file", "statistics"),
    [
        ("", "memory.max", "anon 1000\nfile 9000\nshmem 6000\n"),
        ("memory", "memory.limit_in_bytes", "total_rss 1000\ntotal_cache 9000\ntotal_shmem 6000\n"),
    ],
)
def test_a_containers_shared_memory_is_not_free(
    controller, limit_file, statistics, tmp_path, monkeypatch
):
    group = tmp_path / controller / "job"
    group.mkdir(parents=True)
    (group / limit_file).write_text("10000\n", encoding="utf-8")
    (group / "memory.stat").write_text(statistics, encoding="utf-8")
    (tmp_path / "groups").write_text(f"0:{controller}:/job\n", encoding="utf-8")
    monkeypatch.setattr(memory, "_CGROUP", tmp_path)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "groups")
    assert memory.available_memory() == 3000


def test_the_option_overrides_what_is_free(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: MEGABYTE)
    x = np.arange(3000.0)
    with pytest.raises(r.TooLargeError, match=r"r\.options\(memory="):
        r.dist(x)
    with r.options(memory=1e9):
        assert r.dist(x).size == 3000
    with r.options(memory=2e6), pytest.raises(r.TooLargeError, match="`memory` allows 2 MB"):
        r.dist(x)


def test_table_is_refused_by_its_levels_and_not_by_its_length():
    many = np.arange(10.0**6)
    with r.options(memory=50 * MEGABYTE):
        assert r.table(many % 2).tolist() == [500_000, 500_000]
        with pytest.raises(r.TooLargeError, match="1,000,000 distinct values"):
            r.table(many)
        with pytest.raises(r.TooLargeError, match="200,000 distinct values"):
            r.table(pd.Series(many[:200_000]).astype(str))


def test_table_takes_no_more_than_it_asks_for():
    x = np.arange(430_000.0)
    tracemalloc.start()
    r.table(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    with r.options(memory=peak), pytest.raises(r.TooLargeError):
        r.table(x)
