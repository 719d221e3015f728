# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the parts for other systems share.

# shellcheck source=tests/matrix/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# Links the headers of our libraries, which are the same for every system, into ./include, and sets
# `portable` to the configure options that use them.
portable_headers() {
  local name
  mkdir -p include
  for name in CL CLI hwy leptonica libexif nlohmann png{,conf,libconf}.h qpdf uv uv.h xxhash.h z{conf,lib}.h; do
    ln -sfn "/usr/include/$name" "include/$name"
  done
  ln -sf /usr/include/j{error,morecfg,peglib}.h "/usr/include/$(gcc -print-multiarch)"/{jconfig,tiff*}.h include
  ln -sfn CL include/OpenCL
  # shellcheck disable=SC2034 # The parts use it.
  portable=(--enable-werror 'PKG_CONFIG_LIBDIR=/nonexistent' 'CXXFLAGS=-O0' CPPFLAGS="-isystem $PWD/include"
    LEPTONICA_CFLAGS="-isystem $PWD/include/leptonica" LEPTONICA_LIBS=-llept XXHASH_LIBS=-lxxhash
    {XXHASH_CFLAGS,JSON_CFLAGS,JSON_LIBS,CLI11_CFLAGS,CLI11_LIBS,HIGHWAY_CFLAGS,HIGHWAY_LIBS}'= '
    {UV,TIFF,JPEG,PNG,ZLIB,EXIF,QPDF}_{CFLAGS,LIBS}'= ')
}

# compile_glue COMPILER...: against Tesseract 5.5.0.
compile_glue() {
  local directory flags=(-Itesseract/src/openclglue -isystem tesseract/include -isystem /usr/include/leptonica)
  patched_source 5.5.0 tesseract
  sed 's/@[A-Z_]*@/5/' tesseract/include/tesseract/version.h.in >tesseract/include/tesseract/version.h
  for directory in tesseract/src/*/; do
    [[ $directory == */openclglue/ ]] || flags+=(-isystem "$directory")
  done
  printf '%s\n' tesseract/src/openclglue/*/*.cpp | xargs -P "$(nproc)" -I{} "$@" -std=c++17 -O0 -Wall \
    -Wextra -Werror -DFAST_FLOAT -DTESS_EXPORTS -DTESSOCL_MODULE_FILE='"module"' "${flags[@]}" -c {} -o {}.o
}

# foreign_root CPU DEBIAN_ARCHITECTURE [PACKAGE...]: unpacks Debian's libraries for that CPU, and those
# packages, into $root. Sets `foreign` to the configure options that use them.
foreign_root() {
  local triplet=$1-linux-gnu package
  root=$PWD/root
  local libraries=$root/usr/lib/$triplet
  install_packages "$1"
  if [[ ! -d $root/usr/include/hwy ]]; then
    private_apt "$PWD/apt" deb bookworm "$2"
    "${apt[@]}" install --yes --download-only --no-install-recommends libcli11-dev libgmock-dev libhwy-dev \
      libexif-dev libleptonica-dev libjpeg-dev libstdc++6 libtiff-dev libuv1-dev libxxhash-dev \
      libpng-dev nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers "${@:3}"
    for package in apt/cache/archives/*.deb; do
      # PoCL brings these, but the cross compiler has its own.
      [[ ${package##*/} == @(libc6|libstdc++-*)-dev_* ]] || dpkg-deb --extract "$package" "$root.new"
    done
    rm -rf "$root" && mv "$root.new" "$root"
  fi
  export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$root/usr/share/pkgconfig
  # shellcheck disable=SC2034 # The parts use it.
  foreign=(--host="$triplet" CPPFLAGS="-isystem $root/usr/include -isystem $root/usr/include/$triplet"
    LDFLAGS="-L$libraries -Wl,-rpath-link,$libraries:$root/lib/$triplet")
}

# test_under_qemu CPU: builds everything, and runs the unit tests that need no device.
test_under_qemu() {
  # shellcheck disable=SC2016 # make expands it.
  OCL_ICD_VENDORS=/nonexistent make check-only LOG_COMPILER="qemu-$1 -L $root" ONLY='$(UNIT_TESTS)'
}
