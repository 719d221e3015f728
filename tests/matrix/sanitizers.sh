# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The unit tests under AddressSanitizer and UndefinedBehaviorSanitizer.

. "$(dirname "$0")/lib.sh"
configure --enable-device-required \
  CXXFLAGS='-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
export LSAN_OPTIONS=suppressions=$top/tests/matrix/support/leaks.supp UBSAN_OPTIONS=print_stacktrace=1
# PoCL's LLVM replaces a thread's signal stack, which ASan would try to unmap as its own.
export ASAN_OPTIONS=use_sigaltstack=0
share_test_cache
# shellcheck disable=SC2016 # make expands it.
VERBOSE=1 make check-only ONLY='$(UNIT_TESTS)' bin_PROGRAMS= pkglib_LTLIBRARIES= noinst_LTLIBRARIES=
