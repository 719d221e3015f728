# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The library of release 1.0.0 with this module, and this library with that module.

. "$(dirname "$0")/lib.sh"
git -C "$top" cat-file -e c9bdb22 || skip "needs the project's history"
if [[ ! -x old/_build/prefix/bin/tesseract ]]; then
  mkdir -p old && git -C "$top" archive c9bdb22 | tar -C old -x
  old/quickstart >/dev/null
fi
stock=$(stock_tesseract 5.3.0)
make_plain install
reads_as_stock "$PWD/old/_build/prefix/bin/tesseract" "$stock" line_masks network threshold
TEST_MODULE=$PWD/old/_build/opencl/.libs/tessocl.so \
  reads_as_stock "$plain/prefix/bin/tesseract" "$stock" line_masks network threshold
