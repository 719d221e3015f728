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

# watches FUNCTION SHORTCUT: prints whether it is still on, and was used, with that function altered.
watches() {
  LD_PRELOAD=$other OTHER_LEPTONICA=$1 TESSERACT_OPENCL_WATCH=$2 TESSERACT_OPENCL_DEVICE=off \
    run_patched "$scratch/page.png" out
  sed -n 's/^tesseract-opencl: {/{/p' patched/stderr | jq -c '[.on, .uses > 0]'
}
check "the register shows a shortcut that has stepped aside" \
  equal "[false,false]" "$(watches pixOpenBrick hooks/rules)"
check "and the others go on" equal "[true,true]" "$(watches pixOpenBrick hooks/outlines)"

LD_PRELOAD=$other OTHER_LEPTONICA=pixCountPixels "$TEST_TOOL" bench --tesseract "$TEST_PATCHED" --json \
  --mode shortcuts --shortcuts hooks/partitions,hooks/beam page.png >rows 2>message
check "bench fails if a shortcut has other results than Tesseract's code" equal 1 $?
check "and shows which" equal "[false,true]" "$(jq -c '[.shortcuts[].same]' rows)"
