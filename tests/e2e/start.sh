# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What a process leaves out at its start is there when a job needs it.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
export TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_STRICT=''
line=$(page 8 1 1 png)
english=$TESSDATA_PREFIX/eng.traineddata

# reads_model NAME USES: $scratch/NAME.traineddata gives what it gives in stock.
reads_model() {
  local arguments=("$line" out --tessdata-dir "$scratch" -l "$1" -c tessedit_create_tsv=1)
  same_as_stock "${arguments[@]}" || return
  TESSERACT_OPENCL_WATCH=host/model-copies run_patched "${arguments[@]}"
  equal "$2" "$(sed -n 's/^tesseract-opencl: {/{/p' patched/stderr | jq '.uses')"
}

cp "$english" whole.traineddata
check "a model is read straight into its components" reads_model whole 1
head -c 100 "$english" >cut.traineddata
check "one that is cut is left to Tesseract" reads_model cut 0

debug_images() {
  run_stock "$line" out -c tessedit_dump_pageseg_images=1
  run_patched "$line" out -c tessedit_dump_pageseg_images=1
  sed -i '/^\/CreationDate /d' {stock,patched}/out_debug.pdf && same_results
}
check "debug images have their captions" debug_images

found() {
  "$1" --version 2>&1 | grep -E "^ Found $2"
}

if found "$TEST_PATCHED" libarchive >/dev/null && found "$TEST_STOCK" libarchive >/dev/null; then
  check "--version names libarchive" equal "$(found "$TEST_STOCK" libarchive)" "$(found "$TEST_PATCHED" libarchive)"
  if [[ -x ${TEST_STOCK%/*}/combine_tessdata ]]; then
    "${TEST_STOCK%/*}/combine_tessdata" -u "$english" packed. &>/dev/null
    tar -cf archive packed.* && mv archive packed.traineddata
    check "a model in an archive" reads_model packed 0
    check "gives words" grep -q '^5' patched/out.tsv
  fi
fi
if found "$TEST_PATCHED" libcurl >/dev/null && found "$TEST_STOCK" libcurl >/dev/null; then
  check "an image at a URL" same_as_stock "file://$line" out tsv
  check "gives words" grep -q '^5' patched/out.tsv
fi

if grep -qs '^LATE_LIBRARY_FLAGS = .*CURL.*ARCHIVE' "$TEST_TREE_BUILD/Makefile" &&
  "${CXX:-c++}" -dumpspecs 2>/dev/null | grep -q -- '--as-needed '; then
  check "a usual job loads neither library" equal "" \
    "$(LD_DEBUG=files "$TEST_PATCHED" "$line" - 2>&1 | grep -E 'file=lib(curl|archive)')"
fi
