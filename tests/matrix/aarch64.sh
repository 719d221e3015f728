# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A CPU whose char is unsigned, and whose compiler fuses multiplications and additions by default.

. "$(dirname "$0")/support/cross.sh"
run_under_qemu aarch64 arm64
