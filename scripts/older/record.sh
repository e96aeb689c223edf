#!/bin/sh
# `scripts/make_fixtures.sh older` runs this, with the folder for the installations of R.
# It needs x86-64 Linux, micromamba and qemu-user-static.
set -eu
mkdir -p "$1" fixtures/older
envs=$(realpath "$1")
unset R_HOME

install() {
    name=$1
    shift
    [ -x "$envs/$name/bin/Rscript" ] ||
        micromamba create --quiet --yes --prefix "$envs/$name" -c conda-forge "$@"
}

record() {
    rport record --xz --no-variables scripts/older/core.R -o "fixtures/older/$1.rds" \
        --rscript "${2:-$envs/$1/bin/Rscript}" >/dev/null
}

# Unless it is told otherwise, conda links an old R to a new LAPACK.
install 3.5.1 r-base=3.5.1 r-cluster=2.1.0
install 3.6.3 r-base=3.6.3 r-cluster=2.1.2 'liblapack=3.8.0=*netlib' 'libblas=3.8.0=*netlib'
install 4.0.5 r-base=4.0.5 r-cluster=2.1.3 'liblapack=3.9.0=*netlib' 'libblas=3.9.0=*netlib'
install 4.3.3 r-base=4.3.3 r-cluster=2.1.8.1 'liblapack=3.11.0=*netlib'
install 4.6.1 r-base=4.6.1
install arm --platform linux-aarch64 r-base=4.5.3 sysroot_linux-aarch64=2.28

for version in 3.5.1 3.6.3 4.0.5 4.3.3 4.6.1; do
    record $version
done
RPORT_ARM_R=$envs/arm record arm scripts/older/arm-rscript.sh

for version in 3.5.1 3.6.3; do
    "$envs/$version/bin/Rscript" \
        -e 'source("scripts/published/report.R", echo = TRUE, spaced = FALSE)' \
        >"fixtures/published/report-$version.txt"
done
rm -f Rplots.pdf
