# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: right_or_refused.sh [LAUNCHER...]
#
# On device 1, pages are read as by stock. A stage runs there unless the log says why not.

. "$TEST_SOURCE/tests/support/lib.sh"
export TESSERACT_OPENCL_STRICT='' TESSERACT_OPENCL_TIMEOUT=120

printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "$@" "$TEST_PATCHED")" >launch
chmod +x launch
TEST_PATCHED=$scratch/launch

"$@" "$TEST_TOOL" devices --json >devices.json
check "the driver offers a device" jq -er '.devices[0] | values | "\(.name), \(.driver)"' devices.json

right_or_refused() {
  same_as_stock "$1" out "${@:2}" -c tessedit_create_tsv=1 -c tessedit_create_hocr=1 || return
  report '.stages | map_values("\(.device) of \(.device + .host)") | tostring'
  (($(report '[.stages[].host] | add') == 0)) && return
  TESSERACT_OPENCL_LOG=info run_patched "$1" out "${@:2}"
  grep -E 'cannot be used|self-test|real line|ended a kernel|subnormal|kernels; ' patched/stderr | sort -u
}

images=("$(page 32 6 1 png table)")
[[ -z $TEST_CORPUS ]] ||
  images+=("$TEST_CORPUS"/pages/{bw-memo.tif,colour-huckfinn.jpg,grey-table-ruled.png})
for image in "${images[@]}"; do
  check "${image##*/}" right_or_refused "$image"
done
for method in 1 2; do
  check "thresholding method $method" right_or_refused "${images[-1]}" -c thresholding_method=$method
done
if [[ -n $TEST_CORPUS ]]; then
  check "a float model" right_or_refused "${images[1]}" --tessdata-dir "$TEST_CORPUS/models" -l fra_best
fi
