#!/bin/sh
# Remake fixtures/ by running our R scripts in the pinned R, which is installed if it is missing.
#
#   scripts/make_fixtures.sh           the data files and every recording
#   scripts/make_fixtures.sh NAME...   fixtures/NAME.rds from scripts/fixtures/NAME.R
#   scripts/make_fixtures.sh older     fixtures/older/ and fixtures/published/, by other versions
#                                      of R, which live in $RPORT_OLDER_ENVS or inside the pinned R
#
# R lives in $RPORT_R_ENV, by default .r-env. Installing it needs micromamba, mamba or conda.
set -eu
cd "$(dirname "$0")/.."
prefix=${RPORT_R_ENV:-.r-env}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac

if [ ! -x "$prefix/bin/Rscript" ]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "Installing R needs micromamba: see https://mamba.readthedocs.io" >&2
        exit 2
    }
    "$installer" env create --yes --prefix "$prefix" --file scripts/environment.yml
fi
[ -x "$prefix/bin/rport" ] || "$prefix/bin/python" -m pip install --quiet --editable .

# The locale decides how R sorts and prints text. Nobody's own R settings take part.
export PATH="$prefix/bin:$PATH" LC_ALL=C.UTF-8 LANGUAGE=en OPENBLAS_NUM_THREADS=1
export R_PROFILE_USER=/dev/null R_ENVIRON_USER=/dev/null R_LIBS_USER=/dev/null
unset R_LIBS

if [ "$*" = older ]; then
    exec scripts/older/record.sh "${RPORT_OLDER_ENVS:-$prefix/older}"
fi
if [ $# -eq 0 ]; then
    Rscript scripts/make_data.R
    Rscript scripts/make_predictions.R
    set -- scripts/fixtures/*.R
fi
log=$(mktemp)
trap 'rm -f "$log" Rplots.pdf' EXIT
for name; do
    name=$(basename "$name" .R)
    # Only the analyses that `rport compare` is tested on need their variables.
    case $name in segments | tutorial_*) variables= ;; *) variables=--no-variables ;; esac
    rport record --xz --thorough $variables "scripts/fixtures/$name.R" \
        -o "fixtures/$name.rds" >"$log" 2>&1 || {
        tail -n 15 "$log" >&2
        exit 2
    }
    echo "fixtures/$name.rds: $(wc -c <"fixtures/$name.rds") bytes"
done
