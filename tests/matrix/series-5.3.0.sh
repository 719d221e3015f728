# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The equality tests against a stock 5.3.0 from the same tarball.

. "$(dirname "$0")/lib.sh"
"$top/build-aux/try-series" "$(tarball 5.3.0)" . ${TEST_CORPUS:+--with-corpus="$TEST_CORPUS"}
