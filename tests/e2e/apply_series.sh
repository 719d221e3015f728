# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What build-aux/apply-series and build-aux/fingerprint do without a real Tesseract tree.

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

for version in 5.3.0 5.5.3; do
  "$apply_series" --quilt "$version" "$version" 2>"$version.log"
  check "every patch for $version exists and is described" is_complete "$version"
done
check "5.3.0 gets them all" equal "" "$(<5.3.0.log)"
check "no patch is left out of every series" equal "" \
  "$(find "$TEST_SOURCE/patches" -name '*.patch' -printf '%P\n' | tr / - | grep -vxFf <(cat ./*/series))"
check "each host patch has a gain, but for the lists' step" equal list-forward \
  "$(grep -LE '^Gain: [0-9.]+%' "$TEST_SOURCE"/patches/host/* | xargs basename -s .patch | xargs)"
# Four patches of layout analysis also exchange types and calls.
check "a hook deletes no more than the line that it wraps" \
  equal "index.patch:8 partitions.patch:7 rows.patch:7 tables.patch:2" \
  "$(grep -c '^-[^-]' "$TEST_SOURCE"/patches/{hooks,pages}/* | sed -n '/:[01]$/!s|.*/||p' | xargs)"

mkdir created && patch --quiet -d created -p1 <5.3.0/glue.patch
check "the generated patch creates the glue" \
  diff -r -I 'define TESSOCL_ENTRIES' -x 'sources.*' -x common -x tessocl "$TEST_SOURCE/patches/glue" created/src/openclglue

# includes ROOM OTHER|OTHER...
includes() {
  grep -rE "#include \"($2)/" "$TEST_SOURCE/patches/glue/$1"
}
check "the glue's rooms depend one way" equal "" \
  "$(for room in base register; do includes $room 'module|lines|pages|training'; done
    includes module 'beam|layout|legacy|lines|model|pages|training'
    includes layout 'beam|lines|model|pages|training'; includes legacy 'lines|pages|training'
    includes beam 'lines|pages|training'; includes model 'beam|lines|pages|training'
    includes lines 'pages|training'; includes pages training)"

"$apply_series" --without pages --quilt no-pages 5.3.0
check "the page threads can be left out" equal "" "$(grep -rl 'openclglue/pages/' no-pages)"
"$apply_series" --without=host/word-setup --quilt fewer 5.3.0 2>message
check "a patch takes its dependants with it" \
  equal "host-word-setup.patch host-defer-ambigs.patch host-unused-grey.patch hooks-page.patch" \
  "$(grep -vxFf fewer/series 5.3.0/series | xargs)"
check "the library will know" grep -q '^+#define TESSOCL_LEFT_OUT " host/word-setup host/defer-ambigs .* hooks/page"$' fewer/glue.patch
check "which are named" grep -q 'host/defer-ambigs is left out: it needs host/word-setup' message
"$apply_series" --without hooks/outlines --quilt no-outlines 5.3.0
check "and its own glue" equal "" "$(grep -r 'model/blobs.cpp' no-outlines)"
"$apply_series" --without hooks --quilt no-hooks 5.3.0 2>/dev/null
check "the host patches keep their register" grep -q '^+#define TESSOCL_ENTRIES " host/' no-hooks/glue.patch
check "which cannot be left out" refuses "needs hooks/build" --without hooks/build --quilt none 5.3.0
check "an unknown name is refused" refuses "no patch or part" --without nothing --quilt none 5.3.0
check "so is an unknown release" refuses "give its tree" --quilt none 4.1.3

mkdir -p "a tree/src/api"
check "a directory that is no Tesseract is refused" refuses "not a Tesseract" "a tree"
echo "int other;" >"a tree/src/api/baseapi.cpp"
cp -r "a tree" before
check "a tree that does not fit is refused" refuses "does not apply" "a tree"
check "and is unchanged" diff -r before "a tree"

# fingerprint TEXT: of the function f in it.
fingerprint() {
  printf '%b\n' "$1" >code.cpp
  "$TEST_SOURCE/build-aux/fingerprint" . code.cpp f
}
plain=$(fingerprint 'int f(int x) { return g(x, "} a"); }')
check "a fingerprint is blind to comments, spacing and other functions" equal "$plain" \
  "$(fingerprint 'int f(int);\nint h() { return f(1); }\nint f(int x) // {\n{\r\n  return /* } */ g(x,"} a");\n}')"
for changed in 'int f(int x) { return g(-x, "} a"); }' 'int f(int x) { return g(x, "}a"); }' \
  'int f(long x) { return g(x, "} a"); }' 'int f(int x) { return g(x, "} a"); }\nint f() { return 0; }'; do
  check "it sees $changed" test "$(fingerprint "$changed")" != "$plain"
done

# with_constants ONE TWO THREE OTHER
with_constants() {
  printf '#define THREE %s\nconstexpr int kOther = %s;\n' "$3" "$4" >code.h
  fingerprint "const int kOne = $1; static const float kTwo[] = {$2};\nint f() { return kTwo[0] + THREE; }"
}
plain=$(with_constants 1 kOne 3 4)
check "it sees a constant that the function names" test "$(with_constants 1 2 3 4)" != "$plain"
check "one behind that" test "$(with_constants 2 kOne 3 4)" != "$plain"
check "and a macro in the header" test "$(with_constants 1 kOne 4 4)" != "$plain"
check "but no other" equal "$plain" "$(with_constants 1 kOne 3 5)"
rm code.h
check "a missing function is none" equal none "$(fingerprint 'int ff() { return f(1); }')"
