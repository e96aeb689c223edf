#!/usr/bin/env bash
# Run rport on 64-bit Arm under qemu, from x86-64 Linux. It needs qemu-user-static, micromamba and uv.
#
#   scripts/check_arm.sh                   the demo and the parity tests
#   scripts/check_arm.sh ARGUMENTS...      pytest with these arguments
#
# Python is set up in a temporary folder, or in $RPORT_ARM_ENV, which is kept for the next run.
# A test that starts another Python cannot run, since the kernel does not know of qemu.
set -euo pipefail
cd "$(dirname "$0")/.."
work=${RPORT_ARM_ENV:-$(mktemp -d)}
mkdir -p "$work"
work=$(realpath "$work")
[ -n "${RPORT_ARM_ENV:-}" ] || trap 'rm -rf "$work"' EXIT

if [ ! -e "$work/ready" ]; then
    micromamba create --quiet --yes --prefix "$work/python" --platform linux-aarch64 \
        -c conda-forge python=3.12 libstdcxx sysroot_linux-aarch64=2.28
    touch "$work/ready"
fi
uv pip install --quiet --python-version 3.12 --python-platform aarch64-manylinux_2_28 \
    --target "$work/python/lib/python3.12/site-packages" --editable ".[test]"

unset PYTHONPATH R_HOME RPORT_R_ENV
export NUMBA_CACHE_DIR=$work/kernels PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
arm_python() {
    qemu-aarch64-static -cpu neoverse-n1 -L "$work/python/aarch64-conda-linux-gnu/sysroot" \
        "$work/python/bin/python3.12" "$@"
}

if [ $# = 0 ]; then
    arm_python scripts/demo.py
    set -- tests/test_parity.py tests/kernels/test_extended.py tests/core/test_nan.py
fi
arm_python -m pytest -q "$@"
