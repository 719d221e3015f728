# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A bad page in the middle gives stock's messages, status and partial output.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

# around FILE: a list with that as its fourth page.
around() {
  list list "$(small 1)" "$(small 2)" "$(small 3)" "$scratch/$1" "$(small 4)" "$(small 5)"
}

# ends_with STATUS MESSAGE: whether the list fails as in stock, with three pages written.
ends_with() {
  in_parallel "$scratch/list" out tsv pdf && status_is "$1" && said "$2" &&
    equal 3 "$(grep -c '^1' patched/out.tsv)"
}

around missing.png
check "a missing file" ends_with 1 'missing.png cannot be read'
: >empty.png
around empty.png
check "an empty file" ends_with 1 'Error in findFileFormatStream'
echo 'This is not an image at all.' >text.png
around text.png
check "a file that is no image" ends_with 1 'Unknown format'
mkdir folder
around folder
check "a directory" ends_with 1 'folder cannot be read'
{ echo 'P4 32768 8'; head -c 32768 /dev/zero; } >wide.pbm
around wide.pbm
check "a page that is too wide" ends_with 1 'too large'

# libpng and libjpeg print their lines themselves. The slow page keeps the turn from coming soon.
cp "$(small 3)" slow.png
# behind_slow FILE WORD: the file's message comes in its turn, after a later page has begun.
behind_slow() {
  list list "$(small 1)" "$scratch/slow.png" "$scratch/$1" "$(small 4)"
  PROBE_MEET=0 PROBE_OVERTAKE=${overtake-3} in_parallel "$scratch/list" out tsv pdf && said "$2"
}
head -c 300 "$(small 1)" >truncated.png
check "a truncated PNG" behind_slow truncated.png 'libpng error'
head -c 3000 "$(page 8 1 1 jpg)" >truncated.jpg
check "a truncated JPEG" behind_slow truncated.jpg 'Premature end'
# A chunk with a right checksum and a wrong length, after the header.
{ head -c 33 "$(small 2)" && printf '\0\0\0\0gAMA\xb2\xe1\xb7\x1f' && tail -c +34 "$(small 2)"; } >warns.png
overtake=4 check "a PNG that only draws a warning is still read ahead" behind_slow warns.png 'libpng warning'

# The slow page is held until the fatal one has begun, which is then sure to be ahead of its turn.
for crash in signal assert; do
  cp "$(small 1)" $crash.png
  list list "$(small 1)" "$(small 2)" "$scratch/slow.png" "$scratch/$crash.png"
  PROBE_OVERTAKE=4 check "a page that ends the process: $crash" \
    in_parallel "$scratch/list" out tsv pdf
  check "it ended by a signal" test "$(<patched/status)" -gt 128
  check "the pages before it are written" equal 3 "$(grep -c '^1' patched/out.tsv)"

  { echo 'P4 32768 8'; head -c 32768 /dev/zero; } >slow.pbm
  list list "$(small 1)" "$(small 2)" "$(small 3)" "$scratch/slow.pbm" "$scratch/$crash.png"
  PROBE_OVERTAKE=5 check "such a page after the one that ends the job: $crash" \
    ends_with 1 'too large'
done

# With more threads than pages, each page has helpers for its lines.
crash_in_helper() {
  local -x TESSERACT_THREADS=8 PROBE_OVERTAKE=4
  list list "$(small 1)" "$scratch/slow.png" "$(page 32 4 1 png)"
  PROBE_LINES=any stock "$scratch/list" out tsv
  PROBE_LINES=helper patched "$scratch/list" out tsv
  same_results && used_other_threads && status_is 136 && equal 2 "$(grep -c '^1' patched/out.tsv)"
}
check "a crash in a thread that helps with a page's lines" crash_in_helper

tiffcp "$(page 8 1 1 tif)" "$(page 8 1 2 tif)" "$(page 8 1 3 tif)" good.tif
cp good.tif with-tiled.tif
tiffcp -a -t "$(page 8 1 4 tif)" with-tiled.tif
tiffcp -a -s good.tif with-tiled.tif
check "a TIFF with a page that can't be decoded" in_parallel "$scratch/with-tiled.tif" out tsv pdf
check "that page is reported" said 'tiled format'
tiffcp good.tif good.tif long.tif
head -c $(($(wc -c <long.tif) * 3 / 4)) long.tif >cut.tif
check "a truncated TIFF" in_parallel "$scratch/cut.tif" out tsv pdf
TESSERACT_THREADS=1 check "the same on one thread" like_stock "$scratch/cut.tif" out tsv

full_disk() {
  ln -s /dev/full full.hocr
  list list "$(page 1 4 1 png)" "$(page 1 4 2 png)" "$(page 1 4 3 png)" "$(small 1)"
  in_parallel "$scratch/list" "$scratch/full" -c hocr_char_boxes=1 hocr && status_is 1
}
if [[ -c /dev/full ]]; then
  check "a full disk" full_disk
fi
