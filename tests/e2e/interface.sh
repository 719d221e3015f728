# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What libtesseract asks of the module.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

colour=$(page 32 2 2 png table)

while IFS=$'\t' read -r stage variable; do
  check "$stage is reached as its descriptor says" \
    reads_on_device "$stage" "$colour" ${variable:+-c "$variable"}
done < <("$TEST_TOOL" selftest --device "${TEST_DEVICE:-1}" --json |
  jq -r '.. | objects | select(.reached_by != null) | [.stage, .reached_by] | @tsv' | tee reached)
check "the descriptors were read" grep -q thresholding_method reached

export TESSERACT_OPENCL_MODULE=$TEST_BUILD/tests/e2e/.libs/altered_module.so CALLS=$scratch/calls

# calls ALTERATION EXPECTED OPTION...
calls() {
  : >"$CALLS"
  ALTERATION=$1 same_as_stock "$colour" out "${@:3}" tsv && equal "$2" "$(paste -sd, "$CALLS")"
}

lines='lines of the first image'
masks="line_masks numbered read,$lines"
check "the page and the binary image stay on the device" calls none "threshold numbered read,$masks"
check "a grey image that only Sauvola reads is not downloaded" \
  calls none "grey numbered unread,sauvola absent read unread,$masks" -c thresholding_method=2
check "if the device loses it, the host makes it" calls forgets \
  "grey numbered unread,sauvola absent read unread,sauvola numbered read unread,$masks" -c thresholding_method=2
check "also for Leptonica" calls declines \
  "grey numbered unread,tiled_otsu absent read unread,$masks" \
  -c thresholding_method=1
