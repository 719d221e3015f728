# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Without any one patch, Tesseract and its training tools build, and read and train as stock's do.
# One tree serves them all, so each compiles only what it changes. $OMISSIONS may name the patches.

. "$(dirname "$0")/lib.sh"
install_packages tesseract
stock=$(stock_tesseract 5.3.0)
for name in ${OMISSIONS:-$(grep -oE '^[a-z]+/[^ ]+' "$top/patches/series" | grep -vx hooks/build)}; do
  echo "== without $name"
  "$top/build-aux/build-tesseract" --training --without "$name" patched "$(tarball 5.3.0)" \
    "$PWD/tree" "$PWD/prefix" CXXFLAGS="${CXXFLAGS--O0}" LDFLAGS="${LDFLAGS--Wl,--no-undefined}"
  compare_by same_without "$PWD/prefix/bin/tesseract" "$stock"
done
