"""rport inside a user's process: start-up, threads, forks, pickles, Ctrl-C and memory limits."""

import copy
import multiprocessing
import os
import pickle
import select
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rport as r


def python(code, **options):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == 0, done.stderr
    return done


def analysis(seed=0):
    """The bytes of every function's result, on input large enough to go on threads."""
    rng = np.random.default_rng(seed)
    tall, x = rng.normal(size=(60_000, 20)), rng.integers(0, 9, size=(3200, 5))
    d = r.dist(x)
    tree = r.hclust(d, "average")
    labels = r.cutree(tree, 4)
    parts = [
        r.scale(tall),
        r.prcomp(tall).x,
        r.kmeans(tall[:20_000, :3], 4, nstart=4, iter_max=50, rng=r.RNG(seed)).centers,
        d,
        tree.merge,
        tree.height,
        r.silhouette(labels, d),
        r.silhouette(labels, data=x),
    ]
    return [zlib.crc32(np.asarray(part).tobytes()) for part in parts]


@pytest.fixture(scope="module")
def expected():
    with r.options(threads=1):
        return analysis()


def test_importing_loads_nothing_and_hides_no_builtin():
    python(
        "import sys, rport; assert not {'numpy', 'pandas', 'numba'} & set(sys.modules)\n"
        "import builtins; from rport import *\n"
        "assert print is builtins.print and str is builtins.str and callable(kmeans)"
    )


def test_numeric_functions_load_no_plotting_library():
    python(
        "import sys, rport as r\n"
        "x = r.scale(r.datasets.load('USArrests')); d = r.dist(x); tree = r.hclust(d)\n"
        "print(r.prcomp(x), r.kmeans(x, 2), r.silhouette(r.cutree(tree, 2), d), r.pam(x, 2))\n"
        "print(r.eclust(x, k=2, graph=False), r.hcut(x), r.cmdscale(d), r.cophenetic(tree))\n"
        "assert not {'matplotlib', 'plotnine'} & set(sys.modules)"
    )


@pytest.mark.filterwarnings("ignore::rport.ConvergenceWarning")
class TestResultsDoNotDependOnWhereTheyRun:
    def test_thread_setting(self, expected):
        assert analysis() == expected

    def test_several_callers(self, expected):
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(analysis, [0] * 3)) == [expected] * 3

    @pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
    @pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
    def test_child_process(self, expected, start):
        analysis()
        with multiprocessing.get_context(start).Pool(1) as pool:
            assert pool.apply_async(analysis).get(timeout=300) == expected


def every_result():
    x = r.scale(r.datasets.load("USArrests"))
    d, km, pca = r.dist(x), r.kmeans(x, 3, rng=r.RNG(1)), r.prcomp(x)
    sil = r.silhouette(km.cluster, d)
    return [x, d, km, pca, sil, r.summary(pca), r.summary(sil), r.hclust(d), r.pam(x, 3)]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_results_survive_pickle_and_deepcopy(clone):
    for result in every_result():
        twin = clone(result)
        assert type(twin) is type(result)
        assert repr(twin) == repr(result)
        r.assert_same(twin, result)


def test_pickles_name_no_private_module():
    assert b"rport." not in pickle.dumps(every_result())


LONG_CALLS = {
    "dist": ("x = normal(size=(n, 3000))", "r.dist(x, 'minkowski', p=3.5)", 4000),
    "hclust": (
        "x = normal(size=(n, 2))",
        "[r.hclust(data=x) for _ in range(n // 200 + 1)]",
        12_000,
    ),
    "silhouette": ("x = normal(size=(n, 9))", "r.silhouette(x[:, 0] > 0, data=x)", 900_000),
    "kmeans": ("x = normal(size=(n, 9))", "r.kmeans(x, 50, iter_max=999, nstart=99)", 400_000),
    "kendall": ("x = normal(size=(n, 8))", "r.cor(x, method='kendall')", 3_000_000),
}


@pytest.mark.posix
@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call_and_leaves_rport_usable(name):
    """Each call takes a minute or more, so only an interruption ends it within the time allowed."""
    make, call, n = LONG_CALLS[name]
    code = f"""
import signal, threading, numpy as np, rport as r
signal.signal(signal.SIGINT, signal.default_int_handler)
normal = np.random.default_rng(0).normal
n = 99; {make}; {call}
n = {n}; {make}
try:
    print("started", flush=True)
    {call}
except KeyboardInterrupt:
    print("stopped", list(r.dist([1, 3])) == [2], flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "started\n"
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == "stopped True\n"
        finally:
            child.kill()


@pytest.mark.posix
@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("r.dist(np.zeros((40_000, 2)))", "needs 6.4 GB"),
        ("r.hclust(data=np.zeros((40_000, 2)))", "needs 6.4 GB"),
        ("r.hclust(r.Dist(np.zeros(14_000 * 13_999 // 2), 14_000))", "`hclust(data=x)`"),
        ("r.as_matrix(r.Dist(np.zeros(12_000 * 11_999 // 2), 12_000))", "needs 1.2 GB"),
        ("r.scale(np.broadcast_to(np.int8(1), (10**8, 4)))", "needs 3.2 GB"),
        ("r.table(np.broadcast_to(np.int8(1), 10**8))", "needs 2.4 GB"),
        ("r.summary(np.broadcast_to(1.0, 10**8))", "needs 1.6 GB"),
        ("r.cor(np.zeros((25_000_000, 2)), method='kendall')", "ranking the 50,000,000"),
    ],
)
def test_a_job_past_a_memory_cap_is_refused(call, message):
    done = python(f"""
import resource, psutil, numpy as np, rport as r
r.as_matrix(r.cophenetic(r.hclust(r.dist([1, 2, 4]))))
cap = psutil.Process().memory_info().vms + 1_200_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    {call}
except r.TooLargeError as error:
    print(error)
""")
    assert message in done.stdout


@pytest.mark.posix
def test_progress_shows_on_a_terminal_only():
    import termios

    code = (
        "import numpy as np, rport as r, rport._runtime.progress as progress; progress.DELAY = 0\n"
        "r.dist(np.zeros((3000, 9)))"
    )
    assert python(code).stderr == ""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([sys.executable, "-c", code], stderr=terminal, check=True)
    assert select.select([screen], [], [], 0)[0]
    assert b"dist:" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


@pytest.mark.posix
@pytest.mark.parametrize(("handler", "status"), [("pass", 0), ("raise", -signal.SIGINT)])
def test_a_process_ends_cleanly_while_an_interrupted_routine_runs(handler, status):
    """OpenBLAS frees its buffers at exit, under any thread that still uses them."""
    code = f"""
import os, signal, threading, numpy as np, scipy.linalg
from rport._runtime import lapack
signal.signal(signal.SIGINT, signal.default_int_handler)
n = 3500
a, out = np.ones((2, n, n))

def job():
    lapack.call("dgemm", "N", "N", 1, 1, 1, 1.0, a, n, a, n, 0.0, out, n)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    lapack.call("dgemm", "N", "N", n, n, n, 1.0, a, n, a, n, 0.0, out, n)

try:
    lapack.run(job, a.size)
except KeyboardInterrupt:
    {handler}
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == status
