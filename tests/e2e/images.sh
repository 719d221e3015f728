# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The thresholders and the line finder, on drawn pages, against stock.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

grey=$(page 8 2 1 png table)
colour=$(page 32 2 2 png table)
line=$(page 8 1 3 png)

check "a 1-bit table" reads_on_device "line_masks find_rules erase_rules pictures" "$(page 1 2 3 tif table)"
check "it has no threshold stage" equal 0 "$(report '.stages.threshold | .device + .host')"
check "a grey table" reads_on_device "threshold line_masks" "$grey"
check "a colour table" reads_on_device "threshold line_masks" "$colour"
check "it needs no grey image" equal false "$(report '.stages | has("grey")')"
check "but the legacy code does" reads_on_device "threshold grey" "$colour" -c tessedit_parallelize=1
for dpi in 70 2400; do
  check "bricks for $dpi dpi" reads_on_device line_masks "$grey" --dpi "$dpi"
done
check "too few dpi for a brick" reads "$line" --dpi 30

check "tiled Otsu" reads_on_device "grey tiled_otsu" "$colour" -c thresholding_method=1
check "tiled Otsu with smoothing" reads_on_device tiled_otsu "$grey" -c thresholding_method=1 \
  -c thresholding_tile_size=0.1 -c thresholding_smooth_kernel_size=0.02 \
  -c thresholding_score_fraction=0.3
check "Sauvola" reads_on_device "grey sauvola" "$colour" -c thresholding_method=2
check "Sauvola with a window as high as the image" reads_on_device sauvola "$line" \
  -c thresholding_method=2 -c thresholding_window_size=9 -c thresholding_kfactor=0.1
check "Sauvola in one tile" reads_on_device sauvola "$(flat 200 100 200)" --dpi 300 \
  -c thresholding_method=2
check "Sauvola on an image too small for a window" reads "$(flat 5 5 200)" -c thresholding_method=2
check "which stock refuses" stock_said whsize

check "a blank image" reads_on_device threshold "$(flat 300 200 377)"
check "a black image" reads_on_device threshold "$(flat 300 200 000)"
check "one pixel" reads_on_device threshold "$(flat 1 1 200)"
check "one row" reads_on_device threshold "$(flat 999 1 200)"
check "one column" reads_on_device threshold "$(flat 1 999 200)"
check "a side over 32767 pixels" reads "$(flat 32768 2 377)"
check "which stock refuses" stock_said 'too large'
