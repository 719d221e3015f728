# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# build-aux/apply-series on a real Tesseract, and on one that upstream has changed since.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_TESSERACT_SOURCE

apply_series=$TEST_SOURCE/build-aux/apply-series
"$TEST_SOURCE/build-aux/unpack-tesseract" "$TEST_TESSERACT_SOURCE" tree
version=$(<tree/VERSION)

"$apply_series" --quilt by-tree tree 2>message
check "no hook is left out" equal "" "$(grep -v ': host/' message)"
if "$apply_series" --quilt by-version "$version" 2>/dev/null; then
  check "the version gives the same patches as the tree" diff -r by-tree by-version
fi

cp -r tree quilted && cp -r tree applied
while read -r name; do
  patch --quiet --fuzz=0 --no-backup-if-mismatch -d quilted -p1 <"by-tree/$name"
done <by-tree/series
"$apply_series" applied 2>/dev/null
check "they make the tree that apply-series does" diff -r quilted applied
check "it is not patched twice" eval "! '$apply_series' applied 2>/dev/null"

# changed FILE CONSTANT PATCH
changed() {
  rm -rf other && cp -al tree other
  sed -i "/^const .* $2 = /s/= /= 2 * /" "other/src/$1"
  "$apply_series" --quilt other/patches other 2>&1 | grep -F "$3 is left out" | grep -c "has changed"
}
check "a constant of the network is pinned" equal 1 "$(changed lstm/lstm.cpp kStateClip hooks/lines)"
check "and one of training" equal 1 "$(changed lstm/weightmatrix.cpp kAdamCorrectionIterations hooks/training)"

sed -i 's|^void HistogramRect(|&/* a comment */\n  |' tree/src/ccstruct/otsuthr.cpp
sed -i 's|^int OtsuStats(|&bool changed, |' tree/src/ccstruct/otsuthr.cpp
# Two places would fit the hook.
cat tree/src/tesseract.cpp tree/src/tesseract.cpp >twice && mv twice tree/src/tesseract.cpp
"$apply_series" tree 2>message
check "a changed function is named" grep -q 'hooks/threshold is left out: OtsuStats has changed' message
check "and stock's code stays" eval '! grep -q threshold_hook tree/src/ccmain/thresholder.cpp'
check "a comment changes nothing" eval '! grep -q HistogramRect message'
check "an ambiguous patch is left out" grep -q 'hooks/command is left out: it does not apply' message
check "with those that need it" grep -q 'pages/ahead is left out: it needs hooks/start' message
check "the rest is applied" grep -q rules_hook tree/src/textord/linefind.cpp
