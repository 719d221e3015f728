# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Every test of `make check`, with the cases that CI leaves out.

. "$(dirname "$0")/lib.sh"
configure --enable-device-required --with-tesseract-source="$(tarball 5.3.0)" \
  --with-stock-tesseract="$(stock_tesseract 5.3.0)" ${TEST_CORPUS:+--with-corpus="$TEST_CORPUS"}
TEST_SLOW=1 make check
