# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A packager's flags. Two builds in different directories install the same files, and the module
# still computes stock's bits.

. "$(dirname "$0")/lib.sh"
export CCACHE_DISABLE=1
for directory in one a/longer/one; do
  unpack_release "$directory"
  mkdir "$directory/build"
  (
    cd "$directory/build"
    logged configure.log ../configure --enable-opencl --enable-werror --prefix=/usr --libdir=/usr/lib64 \
      --without-systemduserunitdir \
      CPPFLAGS=-D_FORTIFY_SOURCE=2 LDFLAGS=-Wl,-z,relro,-z,now,-z,defs \
      CXXFLAGS="-std=c++20 -O2 -g1 -ffile-prefix-map=${PWD%/*}=. -flto=auto -march=native -fstack-protector-strong"
    make install DESTDIR="$PWD/root"
  )
done
diff -r {one,a/longer/one}/build/root
[[ -f one/build/root/usr/share/bash-completion/completions/tesseract-opencl ]]
[[ -z $(find one/build -path '*/root*' -name '*.service') ]]
readelf -d one/build/root/usr/lib64/tesseract-opencl/tessocl.so | grep BIND_NOW

make_plain patched-tesseract
TEST_MODULE=$PWD/one/build/root/usr/lib64/tesseract-opencl/tessocl.so reads_as_stock \
  "$plain/prefix/bin/tesseract" "$(stock_tesseract "$(sed -n 1p "$plain/choices")")" \
  network "${page_stages[@]}"
