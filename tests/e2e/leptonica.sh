# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Whatever stands in for a function of Leptonica's steps aside if the running one differs.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

other=$TEST_BUILD/tests/e2e/.libs/other_leptonica.so
need other
cp "$(page 32 2 2 png table)" page.png

# follows FUNCTION OPTION...: it gets each image that it gets from stock, and the results are the same.
follows() {
  local arguments=("$scratch/page.png" out "${@:2}" -c tessedit_write_images=1 tsv)
  LD_PRELOAD=$other OTHER_LEPTONICA=$1 run_stock "${arguments[@]}"
  LD_PRELOAD=$other OTHER_LEPTONICA=$1 run_patched "${arguments[@]}"
  equal "" "$(comm -23 <(sort stock/sizes) <(sort patched/sizes))" && rm {stock,patched}/sizes &&
    same_results
}

check "conversion to grey" follows pixConvertRGBToLuminance -c thresholding_method=1
check "tiled Otsu" follows pixOtsuAdaptiveThreshold -c thresholding_method=1
check "Sauvola" follows pixSauvolaBinarizeTiled -c thresholding_method=2
check "the other stages stay on the device" on_device grey line_masks
check "opening" follows pixOpenBrick
check "seed fill" follows pixSeedfillBinary
check "stroke widths" follows pixDistanceFunction
check "the text line projection" follows pixBlockconv
check "scaling" follows pixScale
