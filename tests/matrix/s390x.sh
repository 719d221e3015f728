# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A big-endian CPU.

. "$(dirname "$0")/support/cross.sh"
foreign_root s390x s390x
configure "${foreign[@]}" --enable-werror CXXFLAGS=-O0
test_under_qemu s390x
compile_glue s390x-linux-gnu-g++
