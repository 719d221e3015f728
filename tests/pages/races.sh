# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Builds the patched Tesseract with ThreadSanitizer, and runs its concurrent paths.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

slow || skip "needs \$TEST_SLOW"
need TEST_TREE

flags='-O1 -g1 -fsanitize=thread'
tree=$TEST_CACHE/thread-sanitizer

# libgomp is not instrumented, and its threads would look like races.
build() (
  mkdir -p "$tree/build" && cd "$tree/build" || exit
  tar -C "$TEST_TREE" -c --exclude="./${TEST_TREE_BUILD##*/}" . | tar -C "$tree" -x
  [[ -f Makefile ]] || ../configure --disable-shared --disable-openmp --disable-graphics \
    --without-curl --without-archive --enable-opencl CXXFLAGS="$flags" || exit
  make -j"$(nproc)" tesseract || exit
  # shellcheck disable=SC2046,SC2086
  ${CXX:-c++} -std=c++17 $flags -I../include -Iinclude -o caller \
    "$TEST_SOURCE/tests/pages/caller.cpp" .libs/libtesseract.a $(pkg-config --libs lept) -ldl
)
build >build.log 2>&1 || { tail -n 30 build.log; exit 1; }

# no_race STATUS PROGRAM ARGUMENT...
no_race() {
  "$tree/build/$2" "${@:3}" >output 2>&1
  equal "$1" $? && ! grep -A 40 ThreadSanitizer output
}

list list "$(page 1 4 1 png)" "$(page 8 2 2 jpg)" "$(page 32 2 3 png table)" "$(small 4)" \
  "$(page 1 2 5 tif table)" "$(page 8 3 6 png)"
list broken "$(page 1 4 1 png)" "$(small 2)" "$(small 3)" "$scratch/list" "$(small 5)"
tiffcp "$(page 1 4 1 tif)" "$(page 8 2 2 tif)" "$(page 32 2 3 tif)" "$(page 1 2 4 tif)" pages.tif

check "a list" no_race 0 tesseract list out txt hocr tsv alto pdf makebox lstmbox wordstrbox
check "a TIFF, in two languages" no_race 0 tesseract pages.tif out -l eng+fra unlv pdf
check "a bad page" no_race 1 tesseract broken out
check "the lines of one page" no_race 0 tesseract "$(page 8 6 1 png)" out
TESSERACT_THREADS=6 check "pages, and their lines" no_race 0 tesseract pages.tif out
check "a library's caller" no_race 0 caller list plain
