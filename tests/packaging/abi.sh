# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The patched library can take the stock one's place.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK
need_program readelf

library_of() {
  ldd "$1" | awk '/libtesseract/ { print $3 }'
}

soname() {
  readelf -d "$1" | grep SONAME | grep -o '\[.*\]'
}

# Weak symbols are copies of inline functions and templates, which each caller has too.
symbols() {
  nm -D --defined-only "$1" | awk '$2 !~ /[WVu]/ && $3 !~ /^(__bss_start|_edata|_end)$/ { print $3 }' | sort
}

# Without the lines that say where it was installed.
pkg_config_file() {
  grep -vE '^(prefix|libdir|datarootdir|datadir)=' "${1%/*}/pkgconfig/tesseract.pc"
}

stock=$(library_of "$TEST_STOCK")
patched=$(library_of "$TEST_PATCHED")
headers=${TEST_STOCK%/bin/*}/include/tesseract

check "there are two libraries" test -f "$stock" -a -f "$patched" -a ! "$stock" -ef "$patched"
check "the soname is stock's" equal "$(soname "$stock")" "$(soname "$patched")"
check "stock's symbols are found" grep -qx TessBaseAPICreate <(symbols "$stock")
check "none of them is lost" equal "" "$(comm -23 <(symbols "$stock") <(symbols "$patched") | c++filt)"

added=$(comm -13 <(symbols "$stock") <(symbols "$patched") | grep -vx TESSOCL_PRIVATE)
check "whatever is added is marked as private" equal "" "$(grep -v '@@TESSOCL_PRIVATE$' <<<"$added" | c++filt)"
check "no template or inline function shows the glue" \
  equal "" "$(nm -D --defined-only "$patched" | grep -v TESSOCL_PRIVATE | grep -iE 'tessocl|8shortcut$' | c++filt)"
if [[ -x $TEST_PREFIX/bin/lstmtraining ]]; then
  check "and Tesseract's own programs import each" equal "${added//@@/@}" \
    "$(find "$TEST_PREFIX/bin" -type f -exec nm -D --undefined-only {} + | awk '/@TESSOCL_PRIVATE/ { print $2 }' | sort -u)"
fi

check "no OpenCL library is linked" equal "" "$(readelf -d "$patched" "$TEST_PATCHED" | grep OpenCL)"
check "the first line of --version is stock's" \
  equal "$("$TEST_STOCK" --version | sed -n 1p)" "$("$TEST_PATCHED" --version | sed -n 1p)"
check "no patch touches a public header or tesseract.pc" \
  equal "" "$(grep -rE '^\+\+\+ b/(include/|tesseract\.pc)' "$TEST_SOURCE/patches")"
if [[ -d $headers ]]; then
  check "the installed headers are stock's" diff -r "$headers" "$TEST_PREFIX/include/tesseract"
fi
# A distribution's file also shows its own choice of libraries.
if [[ $TEST_STOCK == "$TEST_BUILD"/* ]]; then
  check "tesseract.pc is stock's" diff <(pkg_config_file "$stock") <(pkg_config_file "$patched")
fi

need_device
image=$(page 8 2 1 png)
run_stock "$image" out tsv
LD_LIBRARY_PATH=${patched%/*} TEST_PATCHED=$TEST_STOCK run_patched "$image" out tsv
check "the stock program gives its own results on the patched library" same_results
check "and uses the device" on_device threshold line_masks network
