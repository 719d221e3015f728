# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Memory follows the threads, and processor time the pages.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

slow || skip "needs \$TEST_SLOW"
need_program /usr/bin/time

# measure PROGRAM DOCUMENT: sets $kilobytes at the peak, and $centiseconds of processor time.
measure() {
  local user system
  /usr/bin/time -o usage -f '%M %U %S' "$1" "$2" out tsv hocr pdf 2>/dev/null
  read -r kilobytes user system <usage
  centiseconds=$((10#${user/./} + 10#${system/./}))
  echo "# $1 $2: $kilobytes kB, $centiseconds cs"
  check "$2 is read to its end" equal "${2%.*}" "$(grep -c '^1' out.tsv)"
}

# Both TIFF files are over 64 MB, so they are read in the same way.
for pages in 300 3000; do
  for ((i = 0; i < pages; i++)); do
    page 8 1 $((i % 5)) tif
  done >$pages.txt
  mapfile -t files <$pages.txt
  tiffcp "${files[@]}" $pages.tif
done

OMP_THREAD_LIMIT=1 measure "$TEST_STOCK" 300.txt
stock_kilobytes=$kilobytes

for kind in txt tif; do
  measure "$TEST_PATCHED" 300.$kind
  short_kilobytes=$kilobytes short_centiseconds=$centiseconds
  measure "$TEST_PATCHED" 3000.$kind
  # The peak is higher if the threads happen to load their models at the same moment. The margin
  # for that comes to 4 kB a page. The one for time allows for a machine's changing load.
  check "$kind: ten times the pages take the same memory" \
    test "$kilobytes" -le $((short_kilobytes + 3500 * TESSERACT_THREADS))
  check "$kind: no more memory than a stock process a thread" \
    test "$kilobytes" -le $((stock_kilobytes * TESSERACT_THREADS))
  check "$kind: ten times the pages take ten times as long" \
    test "$centiseconds" -le $((short_centiseconds * 15))
done
