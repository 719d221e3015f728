# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What build-aux/apply-series does without a real Tesseract tree.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"

apply_series=$TEST_SOURCE/build-aux/apply-series

is_complete() {
  local name
  while read -r name; do
    grep -q '^Description: ' "$1/$name" || return
  done <"$1/series"
  equal "$(wc -l <"$1/series")" "$(find "$1" -name '*.patch' | wc -l)"
}

refuses() {
  ! "$apply_series" "${@:2}" 2>message && grep -q -e "$1" message
}

for series in "$TEST_SOURCE"/patches/*/series; do
  version=$(basename "${series%/*}")
  "$apply_series" --quilt "$version" "$version"
  check "every patch for $version exists and is described" is_complete "$version"
done
check "no patch is left out of every series" equal "" \
  "$(find "$TEST_SOURCE/patches" -name '*.patch' -printf '%f\n' | grep -vxFf <(cat ./*/series))"

mkdir created && patch --quiet -d created -p1 <5.3.0/opencl-glue.patch
check "the generated patch creates the glue" \
  diff -r -x 'sources.*' "$TEST_SOURCE/patches/glue" created/src/openclglue

"$apply_series" --quilt later 5.5.1
check "a later release gets the nearest series" diff -r 5.5.0 later
check "an earlier one is refused" refuses "no series fits" --quilt earlier 4.1.3

mkdir -p "a tree/src/api"
check "a directory that is no Tesseract is refused" refuses "not a Tesseract" "a tree"
echo 5.3.0 >"a tree/VERSION"
echo "int other;" >"a tree/src/api/baseapi.cpp"
cp -r "a tree" before
check "a tree that does not fit is refused" refuses "does not apply" "a tree"
check "and is unchanged" diff -r before "a tree"
