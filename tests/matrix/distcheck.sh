# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The release tarball builds, tests, installs and cleans up, with OpenCL and without.

. "$(dirname "$0")/lib.sh"
logged configure.log "$top/configure"
make check
make distcheck DISTCHECK_CONFIGURE_FLAGS=CXXFLAGS=-O0
