# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A C program that was built against the distribution's Tesseract runs on the patched library.

. "$TEST_SOURCE/tests/clients/lib.sh"
need_program cc
pkg-config --exists tesseract lept || skip "needs stock's headers"

read -ra flags < <(pkg-config --cflags tesseract lept)
check "it builds against stock's capi.h" cc -std=c99 -Wall -Wextra -Werror -o use_c_api \
  "$TEST_SOURCE/tests/clients/use_c_api.c" "${flags[@]}" -ltesseract \
  "$(pkg-config --libs-only-l lept | xargs)"

start_server "$socket"
check_client "C API" "$scratch/use_c_api" "$(page 32 3 1 png table)"
check "C API: the server packed the raw bytes" on_device pack threshold
