"""Long LAPACK work inside a user's process."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import rport as r
from rport._runtime import lapack

LARGE = 10**7


def blas_threads():
    return {each.num_threads for each in lapack._libraries()}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_blas_is_held_to_one_thread_until_the_last_job_ends():
    lapack._libraries()
    with threadpool_limits(2, "blas"):
        before, entered, release = blas_threads(), threading.Event(), threading.Event()
        job = threading.Thread(
            target=lapack.run, args=(lambda: (entered.set(), release.wait(60)), LARGE)
        )
        job.start()
        entered.wait(60)
        assert lapack.run(blas_threads, LARGE) == blas_threads() == {1}
        if "fork" in multiprocessing.get_all_start_methods():
            with multiprocessing.get_context("fork").Pool(1) as pool:
                assert pool.apply_async(blas_threads).get(60) == before
        release.set()
        job.join()
        assert blas_threads() == before


def test_a_failure_reaches_the_caller():
    with pytest.raises(np.linalg.LinAlgError, match="dpotrf"):
        lapack.run(lambda: lapack.checked("dpotrf", "L", 1, -np.ones(1), 1), LARGE)


def test_ctrl_c_returns_while_the_job_is_still_in_a_routine_and_then_ends_it():
    release, reached = threading.Event(), []

    def job():
        reached.append(threading.current_thread())
        signal.raise_signal(signal.SIGINT)
        release.wait(60)
        lapack.checked("dpotrf", "L", 1, np.ones(1), 1)
        reached.append("the next step")

    with pytest.raises(KeyboardInterrupt):
        lapack.run(job, LARGE)
    assert reached[0].is_alive()
    release.set()
    reached[0].join()
    assert len(reached) == 1


LONG_CALLS = {
    "prcomp": "x = normal(size=(n, n)); call = lambda: r.prcomp(x)",
    "cmdscale": "d = r.dist(normal(size=(n, 9)), 'man'); call = lambda: r.cmdscale(d, eig=True)",
    "pam": "x = normal(size=(n, 9)); call = lambda: r.pam(x, n // 4)",
}


@pytest.mark.posix
@pytest.mark.parametrize("name", LONG_CALLS)
def test_an_interrupted_process_carries_on_and_exits_cleanly(name):
    code = f"""
import signal, numpy as np, rport as r
signal.signal(signal.SIGINT, signal.default_int_handler)
normal = np.random.default_rng(0).normal
n = 300; {LONG_CALLS[name]}; call()
n = 6000; {LONG_CALLS[name]}
try:
    print("ready", flush=True)
    call()
except KeyboardInterrupt:
    print(r.prcomp(np.arange(5001), center=False).rotation.shape)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "ready\n"
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=600)[0] == "(1, 1)\n"
    assert child.returncode == 0


def test_a_lapack_with_64_bit_integers_is_refused(monkeypatch):
    built = {"Build Dependencies": {"blas": {"cython blas ilp64": True}}}
    monkeypatch.setattr("scipy.show_config", lambda mode: built)
    lapack._routine.cache_clear()
    with pytest.raises(ImportError, match="64-bit integers"):
        r.prcomp(np.random.default_rng(0).normal(size=(300, 30)))
