# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The release tarball builds, tests, installs and cleans up, with OpenCL and without.

. "$(dirname "$0")/lib.sh"
# In the source tree, where a build's files could get into the tarball.
unpack_release source
cd source
logged configure.log ./configure
make check
logged configure.log ./configure --enable-opencl CXXFLAGS=-O0
make check TESTS=tests/e2e/apply_series.sh
make dist
tar -tf tesseract-opencl-*.tar.xz | sort | diff - <(tar -tf "$release" | sort)
make distcheck DISTCHECK_CONFIGURE_FLAGS=CXXFLAGS=-O0
