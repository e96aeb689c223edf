#!/bin/sh
# Install rport from a wheel and from a git URL, and run the README's example in each: outside the
# checkout, without R, and with neither the package's folder nor home writable. It needs uv.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"

uv build --quiet --out-dir dist "$checkout"
python3 - dist/*.whl <<'PY'
import sys, zipfile

names = set(zipfile.ZipFile(sys.argv[1]).namelist())
needed = ["py.typed", "__init__.pyi", "check/r/recorder.R", "datasets/iris.csv"]
assert not (missing := [name for name in needed if f"rport/{name}" not in names]), missing
assert not (foreign := [name for name in names if "NCI60" in name or ".rds" in name]), foreign
PY
awk '/^```python$/ { inside = 1; next } /^```/ { inside = 0 } inside' "$checkout/README.md" >example.py
mkdir home

# Root may write anywhere, unless it gives up that right.
as_user=
[ "$(id -u)" != 0 ] || as_user="setpriv --bounding-set=-dac_override --inh-caps=-all"

for source in dist/*.whl "rport @ git+file://$checkout"; do
    python3 -m venv --without-pip env
    uv pip install --quiet --link-mode copy --python env/bin/python "$source"
    chmod -R a-w env home
    if $as_user touch home/probe 2>/dev/null; then
        echo "could not make home read-only" >&2
        exit 1
    fi
    $as_user env -i HOME="$work/home" PATH="$work/env/bin" LANG=C.UTF-8 python example.py >output
    grep -q "K-means clustering with" output
    env/bin/rport --version
    chmod -R u+w env home
    rm -rf env
    echo "ok: $source"
done
