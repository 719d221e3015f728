# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Every test of `make check`, with the cases that CI leaves out.

. "$(dirname "$0")/lib.sh"
install_packages services tesseract
as_root mkdir -p /run/sshd
provide_pytesseract

# The images for Tesseract's own unit tests.
export TEST_UPSTREAM_DATA=$PWD/upstream
if [[ ! -d $TEST_UPSTREAM_DATA/testing ]]; then
  private_apt "$PWD/apt" deb-src bookworm
  "${apt[@]}" source --download-only tesseract
  mkdir -p "$TEST_UPSTREAM_DATA"
  tar -C "$TEST_UPSTREAM_DATA" --strip-components=1 -xf tesseract_*.orig-test.tar.*
fi

TEST_SLOW=1 "$top/quickstart" --check --enable-werror ${TEST_CORPUS:+--with-corpus="$TEST_CORPUS"}
