# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: reads_as_stock.sh [STAGE...]
#
# A short comparison for the many builds of Tesseract. Exactly the stages named must use the device.

. "$TEST_SOURCE/tests/support/lib.sh"
need_device
# Strict mode ends a process that cannot use the module.
(($# > 0)) || export TESSERACT_OPENCL_STRICT=

stages_on_device() {
  [[ ! -e report.json ]] || report '.stages | to_entries[] | select(.value.device > 0).key' | sort | xargs
}

check "a colour page with a table" same_as_stock "$(page 32 2 1 png table)" out txt tsv hocr
check "text was read" grep -qE '(river|bridge|garden|house|water|market|window)' patched/out.txt
check "the stages on the device" equal "$(printf '%s\n' "$@" | sort | xargs)" "$(stages_on_device)"

for method in 1 2; do
  check "thresholding method $method" same_as_stock "$(page 32 2 1 png table)" out -c thresholding_method=$method tsv
  (($# == 0)) || check "on the device" equal 0 "$(report '[.stages | del(.network)[].host] | add')"
done

for seed in 1 2 3; do
  page 8 1 "$seed" png
done >list
TESSERACT_THREADS=2 check "a list on two threads" same_as_stock "$scratch/list" out tsv
