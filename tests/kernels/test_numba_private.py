"""What rport takes from numba's insides still works, and stands in one module."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import rport
from rport._kernels import numba_private, simd
from rport._kernels.jit import borrowing_kernel, kernel


def test_no_other_module_reaches_into_numba():
    private = re.compile(r"numba\.(core|misc|cpython|np)\b|\b_nrt\b|make_array|no_c\w+_wrapper")
    sources = Path(rport.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if private.search(path.read_text(encoding="utf-8"))]
    assert users == ["numba_private.py"]


def multiplier(factor):
    return kernel(lambda x: simd.fused(simd.peek(x, 1), factor, 0.5))


def test_each_closure_is_cached_under_its_own_name(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    kernels = [multiplier(2.0), multiplier(3.0), multiplier(2.0)]
    assert [multiply(np.array([1.0, 10.0])) for multiply in kernels] == [20.5, 30.5, 20.5]
    assert [len(multiply.stats.cache_hits) for multiply in kernels] == [0, 0, 1]
    assert len(list(tmp_path.rglob("*.kernel"))) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_not_lost_while_llvm_calls_back(number, tmp_path, monkeypatch):
    def set_and_interrupt(library, name, value):
        if name == "_compiled_object" and value:  # LLVM has just handed over the machine code.
            signal.raise_signal(number)
        object.__setattr__(library, name, value)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    multiply, x = multiplier(4.0), np.array([1.0, 10.0])
    handler = signal.signal(number, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(numba_private._KernelLibrary, "__setattr__", set_and_interrupt)
            with pytest.raises(KeyboardInterrupt):
                multiply(x)
        assert signal.getsignal(number) is signal.default_int_handler
    finally:
        signal.signal(number, handler)
    assert multiply(x) == 40.5


def test_a_borrowing_kernel_has_no_allocator():
    with pytest.raises(Exception, match="NRT"):
        borrowing_kernel(lambda: [1.0][0])()


def test_a_cached_kernel_runs_without_numbas_implementations():
    """Importing them would be a fifth of a short script's time."""
    code = "import sys, rport; print(rport.sd([1, 3, 5]), 'numba.np.linalg' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2)]
    assert runs[-1].split() == ["2.0", "False"]
