# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Programs are compiled with the sizes, layouts and virtual functions of the classes that stock
# exports, those of its private headers too.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_TREE TEST_TREE_BUILD TEST_TESSERACT_SOURCE
need_program clang++

"$TEST_SOURCE/build-aux/unpack-tesseract" "$TEST_TESSERACT_SOURCE" stock
mapfile -t headers < <(cd stock && grep -rlE '(class|struct) TESS_API' include src | grep -v ^src/training | sort)
exported=$(cd stock && grep -hoE '(class|struct) TESS_API \w+' "${headers[@]}" | awk '{ print $3 }' | sort -u)

# Clang prints each class with all that it holds by value. The two nested ones come with their owners.
layouts() {
  local directories=("$1/include" "$1"/src/*/ "$TEST_TREE_BUILD/include")
  # shellcheck disable=SC2046,SC2086
  {
    printf '#include "%s"\n' "${headers[@]/#/"$1/"}"
    printf 'static_assert(sizeof(tesseract::%s));\n' $exported
  } |
    clang++ -std=c++17 -w -fsyntax-only -DHAVE_CONFIG_H "${directories[@]/#/-I}" $(pkg-config --cflags lept) \
      -Xclang -fdump-record-layouts -x c++ - 2>/dev/null |
    sed -E 's/\((unnamed|anonymous)[^)]*\)//g' |
    # A grid's cells stay one pointer, but to another type. The sizes and offsets around it show that.
    sed -E 's/class tessocl::glue::GridCells<(class [^>]*)> grid_$/\1 * grid_/; /GridCells<.*>::Held/d' |
    awk -v RS= -v names="$(xargs <<<"$exported" | tr ' ' '|')" \
      '$0 ~ "^[^\n]*\n *0 \\| (class|struct) tesseract::([A-Za-z]+::)?(" names ")( \\(empty\\))?\n" {
        printf "%s\n%c", $0, 0 }' | sort -z | tr -d '\0'
}

layouts "$PWD/stock" >stock.txt
layouts "$TEST_TREE" >patched.txt
check "every exported class is found" \
  test "$(grep -c 'Dumping AST' stock.txt)" -ge $(($(wc -l <<<"$exported") - 2))
check "none has changed" diff -U 2 stock.txt patched.txt
check "no patch adds or removes a virtual function" \
  equal "" "$(grep -rE --include='*.patch' '^[+-].*\<(virtual|override)\>' "$TEST_SOURCE/patches")"
