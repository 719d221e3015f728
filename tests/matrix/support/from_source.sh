# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# For a system whose libraries Debian has only as source. The part sets $host, $system, $CC and $CXX.

# shellcheck source=tests/matrix/support/cross.sh
. "$(dirname "${BASH_SOURCE[0]}")/cross.sh"
install_packages sources
root=$PWD/root
export PKG_CONFIG_LIBDIR=$root/lib/pkgconfig
flags=(CFLAGS=-O1 CPPFLAGS="-I$root/include" LDFLAGS="-L$root/lib")

# library SOURCE_PACKAGE COMMAND...: runs the command in Debian's source, unless that has been done.
library() {
  [[ ! -e $1.done ]] || return 0
  [[ -v apt ]] || private_apt "$PWD/apt" deb-src bookworm
  rm -rf "$1" && mkdir "$1"
  (cd "$1" && logged source.log "${apt[@]}" source "$1" && cd ./*/ && logged ../build.log "${@:2}")
  touch "$1.done"
}

with_cmake() {
  # shellcheck disable=SC2154 # The part sets it.
  cmake -B objects -DCMAKE_SYSTEM_NAME="$system" -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_{INSTALL_PREFIX,FIND_ROOT_PATH}="$root" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY -DBUILD_SHARED_LIBS=ON "$@" && make -C objects install
}

with_autotools() {
  # shellcheck disable=SC2154 # The part sets it.
  autoreconf --install --force && ./configure --host="$host" --prefix="$root" --disable-static "${flags[@]}" \
    CFLAGS='-O1 -w' "$@" && make install
}

# For Windows, Debian has removed a file, and CMake gives another name than the others ask for.
build_zlib() {
  mkdir win32 && echo '1 RCDATA { 0 }' >win32/zlib1.rc
  with_cmake -DINSTALL_PKGCONFIG_DIR="$root/lib/pkgconfig" || return
  [[ ! -e $root/lib/libzlib.dll.a ]] || cp "$root"/lib/lib{zlib,z}.dll.a
}

build_libuv() {
  sh autogen.sh && with_autotools --enable-shared
}

build_libraries() {
  library zlib build_zlib
  library libpng1.6 with_autotools
  library libjpeg-turbo with_cmake -DWITH_{SIMD,TURBOJPEG}=OFF -DENABLE_STATIC=OFF
  library tiff with_autotools --disable-{cxx,tools,tests,contrib,docs,lzma,zstd,webp,jbig,lerc,libdeflate}
  library leptonlib with_autotools --disable-programs --without-{giflib,libwebp,libwebpmux,libopenjpeg}
  library libexif with_autotools --disable-{docs,nls}
  library libuv1 build_libuv
  library xxhash with_cmake -S cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
}

# build_all: stock, the patched Tesseract, the module and the tool, into ./stock and ./patched.
build_all() {
  local kind
  build_libraries
  for kind in stock patched; do
    "$top/build-aux/build-tesseract" $kind "$(tarball 5.3.0)" "$PWD/$kind-tree" "$PWD/$kind" --host="$host" \
      "${flags[@]}" CXXFLAGS=-O1 --without-{curl,archive} --disable-{openmp,graphics}
  done
  portable_headers
  rm include/{leptonica,libexif,qpdf,uv,uv.h,j*.h,tiff*.h,png*.h,z*.h}
  configure --host="$host" --prefix="$PWD/patched" --enable-werror CXXFLAGS=-O1 CPPFLAGS="-isystem $PWD/include -isystem $root/include" \
    {OPENCL,JSON,CLI11,HIGHWAY}_{CFLAGS,LIBS}'= ' XXHASH_LIBS=-lxxhash "${flags[2]}"
  logged make.log make install
}
