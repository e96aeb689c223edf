#!/usr/bin/env bash
# Rscript for the R on Arm in $RPORT_ARM_R. Its own would start a program that only qemu can run.
set -eu
options=()
while [[ $1 == --* ]]; do
    case $1 in
        --default-packages=*) export R_DEFAULT_PACKAGES=${1#*=} ;;
        *) options+=("$1") ;;
    esac
    shift
done
export R_HOME=$RPORT_ARM_R/lib/R
export R_SHARE_DIR=$R_HOME/share R_INCLUDE_DIR=$R_HOME/include R_DOC_DIR=$R_HOME/doc
exec qemu-aarch64-static -cpu neoverse-n1 -L "$RPORT_ARM_R/aarch64-conda-linux-gnu/sysroot" \
    -E "LD_LIBRARY_PATH=$R_HOME/lib:$RPORT_ARM_R/lib" "$R_HOME/bin/exec/R" \
    --no-echo --no-restore "${options[@]}" "--file=$1" --args "${@:2}"
