#!/usr/bin/env bash
# Run rport on Windows' Python under wine, from x86-64 Linux. It needs wine, micromamba and uv.
#
#   scripts/check_windows.sh                   the demo, and the parity and kernel tests
#   scripts/check_windows.sh -n auto           the README's test command
#   scripts/check_windows.sh ARGUMENTS...      pytest with these arguments
#
# Python is set up in a temporary folder, or in $RPORT_WINDOWS_ENV, which is kept for the next run.
set -euo pipefail
cd "$(dirname "$0")/.."
work=${RPORT_WINDOWS_ENV:-$(mktemp -d)}
mkdir -p "$work"
work=$(realpath "$work")
[ -n "${RPORT_WINDOWS_ENV:-}" ] || trap 'wineserver --wait; rm -rf "$work"' EXIT

on_windows() { echo "Z:${1//\//\\}"; }
unset PYTHONPATH R_HOME RPORT_R_ENV
export WINEPREFIX=$work/wine WINEDEBUG=-all
# No .NET, browser or debugger, and Microsoft's C library in place of wine's.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b"
WINEPATH="$(on_windows "$work/python");$(on_windows "$work/python/Library/bin")"
NUMBA_CACHE_DIR=$(on_windows "$work/kernels")
export WINEPATH NUMBA_CACHE_DIR

if [ ! -e "$work/ready" ]; then
    micromamba create --quiet --yes --prefix "$work/python" --platform win-64 \
        -c conda-forge python=3.12
    rm "$work/python/DLLs/_wmi.pyd" # wine 8 aborts in it.
    WINEDLLOVERRIDES="mscoree,mshtml=" wine wineboot --init
    wine winecfg -v win10
    touch "$work/ready"
fi
packages=$work/python/Lib/site-packages
requirements=(--editable ".[test]")
if [ -n "${OPENBLAS_CORETYPE:-}" ]; then
    # OpenBLAS 0.3.34 for Windows crashes when Haswell's kernels are forced on a Zen 5.
    # These are the last wheels that were seen to hold an older one.
    requirements+=("numpy<=2.5.1" "scipy<=1.18.1")
fi
uv pip install --quiet --python-version 3.12 --python-platform x86_64-pc-windows-msvc \
    --target "$packages" "${requirements[@]}"
on_windows "$PWD" >"$packages/checkout.pth"
rm -rf "$packages"/polars* "$packages"/_polars* # polars does not load under wine.

# A wine process that a signal ends can report status 0. So the last line must say that all is well.
python_must_end_with() {
    local verdict=$1
    shift
    wine "$work/python/python.exe" "$@" </dev/null 2>&1 | tee "$work/output"
    tail -n 1 "$work/output" | grep --quiet --extended-regexp "$verdict"
}

if [ $# = 0 ]; then
    python_must_end_with '^([0-9]+) of \1 results agree' scripts/demo.py
    set -- tests/test_parity.py tests/kernels
fi
# Left out are the tests of polars and of the notebook, whose libraries do not load under wine, and
# those of Dask's Client, which never starts there.
python_must_end_with '^[0-9]+ passed' -m pytest -q --ignore tests/core/test_polars.py \
    --ignore tests/manual/test_notebook.py \
    -k "not polars and not test_dask and not (test_code_runs and performance.md)" "$@"
