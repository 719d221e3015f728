# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Clang, and the options that leave parts out or move them.

. "$(dirname "$0")/lib.sh"
configure --enable-werror --enable-device-required --disable-server --prefix=/usr CXXFLAGS=-O0 \
  CC=clang CXX=clang++ --with-bashcompletiondir=/etc/bash_completion.d
share_test_cache
VERBOSE=1 make check-only ONLY='tests/decoding/* tests/module/* tests/tool/* tests/packaging/*'

rm -rf root
logged install.log make install DESTDIR="$PWD/root"
[[ -f root/etc/bash_completion.d/tesseract-opencl && ! -e root/usr/lib/systemd ]]
[[ $(root/usr/bin/tesseract-opencl --help) != *serve* ]]

# With the server again. Most objects come from ccache.
mkdir -p whole && cd whole
configure --enable-werror CXXFLAGS=-O0 CC=clang CXX=clang++
make
XDG_CACHE_HOME=${TEST_CACHE-$PWD/cache} tool/tesseract-opencl selftest --stage threshold,network
