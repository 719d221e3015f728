# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Orientation detection learns nothing, so its pages run in parallel.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"
[[ -e $TESSDATA_PREFIX/osd.traineddata ]] || skip "needs osd.traineddata"

# The raster is written last byte first, which turns a grey page upside down.
upright=$(page 8 3 2 pnm)
read -r width height < <(grep -a -m 1 '^[0-9]* [0-9]*$' "$upright")
{
  printf 'P5\n%d %d\n255\n' "$width" "$height"
  tail -c $((width * height)) "$upright" | perl -0777 -pe '$_ = reverse'
} >turned.pgm
list pages "$(page 1 3 1 png)" "$scratch/turned.pgm" "$upright" "$(page 1 3 3 png)"
list one-short "$(page 1 3 1 png)" "$scratch/turned.pgm" "$(small 1)" "$upright"

check "the orientation alone" in_parallel "$scratch/pages" - --psm 0
check "one page is upside down" equal 1 "$(grep -c '^Rotate: 180' patched/stdout)"
check "a page with too few characters" in_parallel "$scratch/one-short" - --psm 0 \
  -c min_characters_to_try=120
check "ends that job" eval 'said "Too few characters" && status_is 1'
check "orientation, then text" in_parallel "$scratch/one-short" - --psm 1 tsv
check "orientation, then sparse text" in_parallel "$scratch/pages" - --psm 12 tsv

mkdir bare && ln -s "$TESSDATA_PREFIX/eng.traineddata" bare
check "without osd.traineddata" like_stock "$scratch/pages" - --psm 1 --tessdata-dir "$scratch/bare"
