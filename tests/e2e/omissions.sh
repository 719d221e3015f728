# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The series compiles without any one patch. Only what an omission can break is compiled: our code in
# the files that it changes, and our code that uses a name which it takes out of a header. The slow
# check of this name builds and runs each such Tesseract.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_TESSERACT_SOURCE TEST_TREE_BUILD
export LC_ALL=C

"$TEST_SOURCE/build-aux/unpack-tesseract" "$TEST_TESSERACT_SOURCE" stock
version=$(<stock/VERSION)
grep -q "^# Releases:.* $version\>" "$TEST_SOURCE/patches/series" || skip "needs a listed release"

# patched TREE OPTION...
patched() {
  rm -rf "$1" quilt && mkdir "$1" && cp -al stock/{src,CMakeLists.txt,Makefile.am,configure.ac} "$1"
  "$TEST_SOURCE/build-aux/apply-series" "${@:2}" --quilt quilt "$version" 2>/dev/null &&
    (cd quilt && xargs cat <series) | patch --quiet --fuzz=0 --no-backup-if-mismatch -d "$1" -p1
}

# differing TREE OTHER: the first one's source files that the other lacks or has otherwise.
differing() {
  diff -rqN "$1/src" "$2/src" | awk '{ print $2 }' | cut -d/ -f2- | while read -r file; do
    [[ ! -f $1/$file || $file != *.@(h|cpp) ]] || echo "$file"
  done | sort
}

words() {
  sed 's|//.*||' | grep -oE '\<[A-Za-z_]\w+' | sort -u
}

read -ra flags <<<"-std=c++17 -fsyntax-only -DHAVE_CONFIG_H -I$TEST_TREE_BUILD/include \
  -DTESS_COMMON_TRAINING_API= -DTESS_UNICHARSET_TRAINING_API= -I$scratch/stock/include $(pkg-config --cflags lept)"
patched whole || exit
for directory in whole/src/*/ whole/src/training/*/; do
  flags+=("-I${directory#whole/}")
done
{ echo openclglue && find stock/src whole/src/openclglue/register -type f -exec cat {} +; } | words >known

compiles_without() {
  local file
  patched part --without "$1" || return
  differing part stock >ours
  differing part whole | grep -v '^src/openclglue/' >changed
  grep '\.h$' changed | while read -r file; do
    diff "part/$file" "whole/$file"
  done | words | comm -23 - known >lost
  (cd part && { comm -12 ../ours ../changed && xargs grep -lwFf ../lost <../ours; :; } | sort -u |
    tee ../compiled | xargs --no-run-if-empty c++ "${flags[@]}" -x c++) && xargs <compiled
}

# Each takes seconds, so the usual run has only the host patches that others need.
while read -r name _; do
  slow || { [[ $name == host/* ]] && grep -rqE "^Needs:.* $name( |$)" "$TEST_SOURCE/patches"; } || continue
  check "without $name" compiles_without "$name"
done < <(grep -E '^[a-z]' "$TEST_SOURCE/patches/series" | grep -vx hooks/build)
