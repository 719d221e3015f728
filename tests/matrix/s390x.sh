# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A big-endian CPU.

. "$(dirname "$0")/support/cross.sh"
run_under_qemu s390x s390x
