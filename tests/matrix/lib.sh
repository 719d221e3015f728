# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the parts of build-aux/check-matrix share. A part fails at its first failed command. It
# works in a directory of its name, which is kept so that a second run compiles less.

. "$(dirname "${BASH_SOURCE[0]}")/../../build-aux/common.sh"

work=$MATRIX_DIR/$(basename "$0" .sh)
mkdir -p "$work"
cd "$work"
MAKEFLAGS="-j$(nproc) --silent --no-print-directory"
export MAKEFLAGS

skip() {
  echo "$*"
  exit 77
}

install_packages() {
  "$top/build-aux/install-packages" "$@"
}

# from_conda PACKAGE: sets $conda to a prefix with that package of conda-forge's.
from_conda() {
  command -v micromamba >/dev/null || skip "needs micromamba"
  conda=$work/${1%%[<>=]*}
  [[ -d $conda ]] || micromamba create --yes --quiet --prefix "$conda" -c conda-forge "$1"
}

tarball() {
  "$top/build-aux/fetch-tesseract" "$1" "$top/_build/sources"
}

# configure OPTION...: configures the project in the current directory.
configure() {
  logged configure.log "$top/configure" --enable-opencl "$@"
}

# Parts share the build of `quickstart`, with its patched Tesseract, and its lock.
plain=$top/_build
make_plain() {
  [[ -f $plain/choices ]] || "$top/quickstart" >/dev/null
  flock "$plain/lock" make -C "$plain" "$@"
}

# The kernels are the same in every build, so those that its tests compiled will do.
share_test_cache() {
  [[ ! -d $plain/tests/cache ]] || export TEST_CACHE=${TEST_CACHE-$plain/tests/cache}
}

release=$plain/tesseract-opencl-$(project_version).tar.xz

# unpack_release NEW_DIRECTORY
unpack_release() {
  make_plain dist
  rm -rf "$1" && mkdir -p "$1"
  tar -C "$1" --strip-components=1 -xf "$release"
}

# patched_source VERSION DIRECTORY: $without may name a part of the series to leave out.
patched_source() {
  rm -rf "$2"
  "$top/build-aux/unpack-tesseract" "$(tarball "$1")" "$2"
  "$top/build-aux/apply-series" ${without:+--without "$without"} "$2"
}

# build_tesseract patched|stock VERSION DIRECTORY [CONFIGURE OPTION...]: installs into
# DIRECTORY/prefix. It does not optimize, which saves time.
build_tesseract() {
  "$top/build-aux/build-tesseract" "$1" "$(tarball "$2")" "$3/tree" "$3/prefix" CXXFLAGS=-O0 "${@:4}"
}

# stock_tesseract VERSION: prints the path of one that was built with the default options.
stock_tesseract() {
  if [[ $(/usr/bin/tesseract --version | sed -n 1p) == "tesseract $1" ]]; then
    echo /usr/bin/tesseract
  elif [[ -f $MATRIX_DIR/series-$1/build-directory/tesseract/stock.stamp ]]; then
    echo "$MATRIX_DIR/series-$1/build-directory/tesseract/stock-prefix/bin/tesseract"
  else
    build_tesseract stock "$1" "$MATRIX_DIR/stock-$1" >&2 &&
      echo "$MATRIX_DIR/stock-$1/prefix/bin/tesseract"
  fi
}

# cmake_tesseract VERSION OPTION...: builds the patched Tesseract and installs it into ./prefix.
cmake_tesseract() {
  install_packages tesseract
  patched_source "$1" source
  logged cmake.log cmake -S source -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0 \
    -DCMAKE_INSTALL_PREFIX="$PWD/prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_INSTALL_RPATH="$PWD/prefix/lib" -DENABLE_OPENCL=ON "${@:2}"
  logged make.log make -C build install
}

# in_new_system SCRIPT: runs it as root in a minimal Debian 12, to which ./files is copied as /files.
in_new_system() {
  cp "$1" files/script.sh
  # shellcheck disable=SC2016 # mmdebstrap sets $1.
  as_root mmdebstrap --variant=apt --customize-hook="copy-in files /" \
    --customize-hook='chroot "$1" bash /files/script.sh' bookworm /dev/null "$(debian_mirror)"
}

# compare_by SCRIPT PATCHED STOCK ARGUMENT...: runs that script of support/ as a test.
compare_by() {
  make_plain all tests/support/draw_page
  (
    export TEST_PATCHED=$2 TEST_STOCK=$3
    # shellcheck source=/dev/null
    . "$plain/tests/env.sh"
    bash "$top/tests/matrix/support/$1.sh" "${@:4}"
  )
}

# Those before the network that take so small a page to a device.
# shellcheck disable=SC2034 # The parts use it.
page_stages=(erase_rules find_rules line_masks outlines pictures threshold)

# reads_as_stock PATCHED STOCK STAGE...: with exactly those stages on the device.
reads_as_stock() {
  compare_by reads_as_stock "$@"
}
