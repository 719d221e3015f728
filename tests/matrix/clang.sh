# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Clang builds the module and the tool without a warning, and they pass their self-test.

. "$(dirname "$0")/lib.sh"
configure --enable-werror CC=clang CXX=clang++ CXXFLAGS=-O0
make
XDG_CACHE_HOME=$PWD/cache tool/tesseract-opencl selftest
