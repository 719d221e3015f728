# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Lists and TIFFs are processed in parallel, and give stock's files and messages.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

{ echo 'P4 40 40'; head -c 200 /dev/zero; } >blank.pbm
list mixed "$(page 1 2 1 png)" "$(page 8 1 2 jpg)" "$scratch/blank.pbm" "$(page 32 1 3 png)" \
  "$(page 1 1 4 tif table)" "$(small 5)"
list short "$(small 1)" "$(small 2)" "$(small 3)" "$(small 4)"
tiff_pages=("$(page 1 1 1 tif)" "$(page 8 1 2 tif)" "$(page 32 1 3 tif)" "$(page 1 1 4 tif)")
tiffcp "${tiff_pages[@]}" pages.tif
tiffcp -B "${tiff_pages[@]}" big-endian.tif
tiffcp -8 "${tiff_pages[@]}" bigtiff.tif

formats=(txt hocr tsv alto pdf makebox lstmbox wordstrbox)
if "$TEST_STOCK" --print-parameters | grep tessedit_create_page_xml >/dev/null; then
  formats=(-c tessedit_create_page_xml=1 "${formats[@]}")
fi

each_page_once() {
  equal "$1" "$(wc -l <threads)"
}

check "a list, in every format" in_parallel "$scratch/mixed" out "${formats[@]}"
check "that job succeeds" status_is 0
check "it has the last page's words" grep -qP '^5\t6\t' patched/out.tsv
check "it processes each page once" each_page_once 6
check "a TIFF, in every format" in_parallel "$scratch/pages.tif" out "${formats[@]}"
check "UNLV, and a PDF of text only" in_parallel "$scratch/mixed" out -c textonly_pdf=1 pdf unlv
check "formats and messages on one stream" in_parallel "$scratch/mixed" - txt tsv hocr
check "a big-endian TIFF" in_parallel "$scratch/big-endian.tif" -
check "a BigTIFF" in_parallel "$scratch/bigtiff.tif" -
input=pages.tif check "a TIFF on standard input" in_parallel - out pdf
input=short check "a list on standard input" in_parallel - -
TESSERACT_THREADS=16 check "more threads than pages" in_parallel "$scratch/short" -
TESSERACT_THREADS='' OMP_THREAD_LIMIT=3 check "OMP_THREAD_LIMIT sets the number" \
  in_parallel "$scratch/short" -

cp "$(small 2)" slow.png
list with-slow "$(small 1)" "$scratch/slow.png" "$(small 3)" "$(small 4)" "$(small 5)" \
  "$(small 1)" "$(small 2)" "$(small 3)"
TESSERACT_THREADS=2 PROBE_MEET=2 PROBE_OVERTAKE=8 check "other threads go on past a slow page" \
  in_parallel "$scratch/with-slow" - tsv

# What the copies of the API object must take over.
printf 'tessedit_char_blacklist a\ntextord_min_xheight 40\nno_such_variable 1\n' >config
check "variables that override a configuration file" in_parallel "$scratch/short" - \
  -c tessedit_char_blacklist=e -c textord_min_xheight=9 -c page_separator=--- "$scratch/config" txt
check "variables that loading reads, set after it" in_parallel "$scratch/short" - \
  -c lstm_use_matrix=0 -c lstm_choice_mode=2 --psm 6 --dpi 200 hocr
echo 'lstm_use_matrix 0' >no-dictionary
check "no dictionary" in_parallel "$scratch/short" - "$scratch/no-dictionary" tsv
"$TEST_STOCK" "$(small 3)" - 2>/dev/null | tr ' ' '\n' >words
printf '%s\n' '\a\a\a\*' >patterns
check "the user's words and patterns" in_parallel "$scratch/short" - \
  --user-words "$scratch/words" --user-patterns "$scratch/patterns" tsv
check "several languages, one of them missing" in_parallel "$scratch/short" - \
  -l eng+missing+fra hocr
check "messages go to debug_file" in_parallel "$scratch/mixed" out logfile

# Lists as people save them.
sed 's/$/\r/' short >crlf
check "a list with CRLF" in_parallel "$scratch/crlf" -
head -c -1 short >unended
check "a list with no last line end" in_parallel "$scratch/unended" -
cp "$(small 3)" "é \"<&%s'.png"
list names "$(small 1)" "../é \"<&%s'.png" "$(small 2)"
check "a relative name with spaces and quotes" in_parallel "$scratch/names" - hocr
{ cat short; echo; } >blank-line
check "a list with a blank last line" in_parallel "$scratch/blank-line" -
{ printf '\xef\xbb\xbf'; cat short; } >bom
check "a list with a byte order mark" like_stock "$scratch/bom" -

if [[ -e $TEST_MODULE ]]; then
  need_device
  TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_STRICT=1 \
    TESSERACT_OPENCL_REPORT=$scratch/report.json \
    check "pages share a device" in_parallel "$scratch/mixed" out tsv hocr
  check "that job ran on the device" on_device threshold network
fi

list colours "$(page 32 1 1 png)" "$(page 32 1 2 png)" "$(page 32 1 3 png)"
TESSERACT_OPENCL_REPORT=$scratch/colours.json check "colour pages" in_parallel "$scratch/colours" out tsv
check "on no thread are they turned grey" equal "3 false" \
  "$(jq -r '.stages | "\(.threshold.host) \(has("grey"))"' colours.json)"
