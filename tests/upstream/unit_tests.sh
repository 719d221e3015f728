#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Runs Tesseract's own unit tests on the patched library. A case that fails is run on stock's too,
# and counts against the patches only if it passes there: many need data that is not at hand.
#
# The arguments choose programs, as in `unit_tests.sh list stats`. TEST_UPSTREAM_DATA is the
# unpacked tesseract-ocr/test repository, which Debian's source package has as orig-test.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"

slow || skip "needs \$TEST_SLOW"
need TEST_TREE TEST_TREE_BUILD TEST_PREFIX TEST_STOCK
pkg-config --exists gmock icu-i18n || skip "needs GoogleMock and ICU"

data=${TEST_UPSTREAM_DATA:-$TEST_TREE/test}
[[ -d $data/testing ]] || echo "# no \$TEST_UPSTREAM_DATA: only the cases without images can pass"

declare -A tree=([patched]=$TEST_TREE [stock]=$scratch/stock-tree)
declare -A library=(
  # The patched headers call the glue, which the shared library hides.
  [patched]=$TEST_TREE_BUILD/.libs/libtesseract_whole.a
  [stock]=$(ldd "$TEST_STOCK" | awk '/libtesseract/ { print $3 }')
)
[[ -e ${library[stock]} ]] || skip "needs a stock Tesseract with a shared library"

# The tests expect three sets of models side by side, and both engines in the first.
lay_out_data() {
  local installed
  installed=$("$TEST_STOCK" --list-langs | sed -n '1s/.*"\(.*\)".*/\1/p')
  mkdir tessdata tessdata_best langdata
  ln -s "$installed" tessdata_fast
  ln -s "$installed"/* tessdata
  if [[ -f $TEST_CORPUS/models/eng_combined.traineddata.xz ]]; then
    rm tessdata/eng.traineddata
    xz -dc "$TEST_CORPUS/models/eng_combined.traineddata.xz" >tessdata/eng.traineddata
    ln -s "$TEST_CORPUS/models/fra_best.traineddata" tessdata_best/fra.traineddata
  fi
  # Only Han characters need this table, but the tests of all scripts open it.
  echo '19968 1' >langdata/radical-stroke.txt
}

# Stock's internal headers are the patched ones with the series taken out.
make_stock_tree() {
  local name
  mkdir stock-tree
  cp -r "$TEST_TREE"/{src,include,unittest,cmake,doc,Makefile.am,configure.ac,CMakeLists.txt} \
    stock-tree
  "$TEST_SOURCE/build-aux/apply-series" --quilt quilt "$(<"$TEST_TREE/VERSION")"
  while read -r name; do
    patch --silent --force --reverse --strip=1 --directory=stock-tree <"quilt/$name" || return
  done < <(tac quilt/series)
}

# compile SIDE ARGUMENT...
compile() {
  local root=${tree[$1]} flags directory
  shift
  read -ra flags < <(pkg-config --cflags lept gmock)
  for directory in "$TEST_TREE_BUILD/include" "$root"/{include,unittest,src/*/,src/training/*/}; do
    flags+=("-I$directory")
  done
  "${CXX:-c++}" -std=c++17 -w -DNDEBUG -DHAVE_CONFIG_H -DTESS_{COMMON,UNICHARSET}_TRAINING_API= \
    -DTESSDATA_DIR="\"$scratch/tessdata\"" -DLANGDATA_DIR="\"$scratch/langdata\"" \
    -DTESTING_DIR="\"$data/testing\"" -DTESTDATA_DIR="\"$data/testdata\"" \
    -DTESSBIN_DIR="\"$TEST_PREFIX/bin\"" "${flags[@]}" "$@"
}

# Most of a test's compile time goes to these headers, and none of the series touches them.
precompile_headers() {
  printf '#include <%s>\n' gmock/gmock.h allheaders.h algorithm functional mutex random thread \
    unordered_map unordered_set >common.h
  compile patched -x c++-header common.h -o common.h.gch
}

build_training_library() {
  local side=$1 source
  mkdir "$side"
  for source in "${tree[$side]}"/src/training/{common,unicharset}/*.cpp; do
    compile "$side" -include common.h -c "$source" -o "$side/$(basename "$source").o" || return
  done
  ar rcs "$side/training.a" "$side"/*.o
}

# build SIDE PROGRAM
build() {
  local side=$1 program=$2 libraries
  [[ -x $side/$program ]] && return
  [[ -d ${tree[$side]} ]] || make_stock_tree || return
  [[ -d $side ]] || build_training_library "$side" || return
  read -ra libraries < <(pkg-config --libs gtest_main gmock lept icu-i18n icu-uc)
  compile "$side" -include common.h "${tree[$side]}/unittest/${program}_test.cc" \
    -o "$side/$program" "$side/training.a" "${library[$side]}" "${libraries[@]}" -fopenmp \
    -Wl,-rpath,"$(dirname "${library[$side]}")"
}

# passes SIDE PROGRAM CASE: each case has its own process, since missing data may crash it.
passes() {
  (TESSERACT_OPENCL_DEVICE=off OMP_THREAD_LIMIT=1 "$1/$2" --gtest_filter="$3" && true) >"$1.log" 2>&1
}

list_cases() {
  "patched/$1" --gtest_list_tests |
    awk '/^[^ ]+\.( |$)/ { suite = $1 } /^  / && suite $1 !~ /DISABLED_/ { print suite $1 }'
}

run_program() {
  local program=$1 name
  build patched "$program" || return
  for name in $(list_cases "$program"); do
    if passes patched "$program" "$name"; then
      if grep -q '^\[  SKIPPED \]' patched.log; then
        echo "# skips itself: $program $name"
      else
        check "$program $name" true
      fi
    elif build stock "$program" && ! passes stock "$program" "$name"; then
      echo "# fails on stock too: $program $name"
    else
      tail -n 40 patched.log
      check "$program $name" false
    fi
  done
}

# Left out: what needs Pango, TensorFlow or a main function of its own.
all_programs() {
  basename -s _test.cc "$TEST_TREE"/unittest/*_test.cc |
    grep -vxE 'capiexample|ligature_table|normstrngs|pango_font_info|stringrenderer|tatweel'
}

programs=("$@")
(($# > 0)) || mapfile -t programs < <(all_programs)
ulimit -c 0
lay_out_data
precompile_headers || exit 1
for program in "${programs[@]}"; do
  run_program "$program" || check "$program builds" false
done
