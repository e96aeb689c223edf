"""Independent jobs on threads, on a cluster of processes, and under Ctrl-C."""

import os
import pickle
import subprocess
import sys
import threading
import time
import warnings

import joblib
import numpy as np
import pytest

import rport as r
from rport._core.errors import depart, departures, warn
from rport._runtime.jobs import run_jobs
from rport._runtime.progress import Progress
from rport._runtime.threads import thread_count
from rport.cluster.sweep import sweep


def run(work, count):
    return run_jobs(work, None, range(count), 1.0, Progress("jobs", count))


def in_fresh_process(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr("rport._runtime.jobs.thread_count", lambda: 2)


@pytest.mark.usefixtures("two_threads")
def test_jobs_overlap_and_report_in_order():
    second_done = threading.Event()

    def work(_, job):
        if job == 0:
            assert second_done.wait(30)
        warn(f"job {job}", r.DataWarning)
        depart(f"reason {job}", "height")
        second_done.set()
        return job

    with pytest.warns(r.DataWarning) as caught, departures() as reasons:
        assert run(work, 3) == [0, 1, 2]
    assert [str(each.message) for each in caught] == ["job 0", "job 1", "job 2"]
    assert {each.filename for each in caught} == {__file__}
    assert reasons == [(f"reason {job}", ("height",)) for job in range(3)]


@pytest.mark.usefixtures("two_threads")
def test_the_first_error_is_raised_and_later_jobs_are_dropped():
    begun = []

    def work(_, job):
        begun.append(job)
        time.sleep(0.05 if job == 0 else 0)
        raise ValueError(f"job {job}")

    with pytest.raises(ValueError, match="job 0"):
        run(work, 50)
    assert set(begun) <= {0, 1}


@pytest.mark.usefixtures("two_threads")
def test_a_job_starts_no_threads_of_its_own():
    def work(_, job):
        inner = run(lambda _, job: threading.get_ident(), 3)
        return thread_count() == 1 and inner == [threading.get_ident()] * 3

    assert all(run(work, 4))


def test_one_thread_means_the_callers():
    with r.options(threads=1):
        assert set(run(lambda _, job: threading.get_ident(), 3)) == {threading.get_ident()}


def test_small_input_does_not_import_joblib():
    assert in_fresh_process(
        "import sys, rport as r\n"
        "x = r.datasets.load('USArrests')\n"
        "r.kmeans(x, 3, nstart=25), r.clusGap(x, r.kmeans, 3, B=5)\n"
        "print('joblib' in sys.modules)"
    ) == ["False"]


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_endless_starts_and_leaves_rport_usable(threads):
    # Rounding keeps some of these starts from ever converging.
    assert in_fresh_process(
        "import signal, threading, time, rport as r\n"
        f"r.options(threads={threads})\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "x = [0.5, 0.7, 0.2, 0.2, 0.1, 0.6, 0.1, 0.5, 0.7, 0.1]\n"
        "r.kmeans(x, 2, nstart=9999, rng=r.RNG(1))\n"
        "threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()\n"
        "try: r.kmeans(x, 3, 2**31 - 1, 9999, rng=r.RNG(1))\n"
        "except KeyboardInterrupt: print('stopped')\n"
        "for each in set(threading.enumerate()) - {threading.current_thread()}: each.join(30)\n"
        "print(threading.active_count(), r.kmeans(x, [0.1, 0.7]).size.sum())"
    ) == ["stopped", "1", "10"]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_dask_runs_jobs_in_its_own_processes(client):
    with joblib.parallel_config(backend="dask"):
        assert os.getpid() not in run(lambda _, job: os.getpid(), 4)
        with pytest.raises(ZeroDivisionError):
            run(lambda _, job: 1 / job, 4)


@pytest.mark.parametrize(
    ("call", "copies"),
    [
        (lambda x, rng: r.kmeans(x, 6, iter_max=2, nstart=9, rng=rng), 1),
        (lambda x, rng: sweep(x, r.kmeans, range(1, 7), {"nstart": 2, "iter_max": 2}, rng), 1),
        (lambda x, rng: r.clusGap(x, r.kmeans, 4, B=6, iter_max=1, rng=rng).Tab, 0),
    ],
    ids=["starts", "sweep", "gap"],
)
def test_dask_gives_identical_results_with_the_data_sent_once(client, call, copies, monkeypatch):
    x = np.random.default_rng(0).normal(size=(3000, 20))

    def outcome():
        rng = r.RNG(1)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            value = call(x, rng)
        said = [str(each.message) for each in caught if each.category is r.ConvergenceWarning]
        assert said
        return value, said, rng.state.tolist()

    expected = outcome()
    scattered, submitted = [], []
    scatter, submit = client.scatter, client.submit

    def noting_scatter(data, **options):
        scattered.append(np.shape(data))
        return scatter(data, **options)

    def noting_submit(function, *args, **options):
        submitted.append(len(pickle.dumps(options["tasks"])))
        return submit(function, *args, **options)

    monkeypatch.setattr(client, "scatter", noting_scatter)
    monkeypatch.setattr(client, "submit", noting_submit)
    with joblib.parallel_config(backend="dask"):
        found = outcome()
    assert found[1:] == expected[1:]
    if isinstance(expected[0], r.KMeans):
        r.assert_same(found[0], expected[0])
    else:
        assert np.array_equal(found[0], expected[0])
    assert scattered.count(x.shape) == copies
    assert len(submitted) > 1
    assert sum(submitted) < x.nbytes / 4
