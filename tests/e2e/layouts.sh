# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The layout of hard pages: one program on the patched library and on stock's.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"

caller=$TEST_BUILD/tests/e2e/hard_layouts
stock_library=$(ldd "$TEST_STOCK" | awk '/libtesseract/ { print $3 }')
need caller stock_library

last_seed=20
slow && last_seed=1000
LD_PRELOAD=$stock_library OMP_THREAD_LIMIT=1 capture stock "$caller" 1 "$last_seed"
TESSERACT_OPENCL_DEVICE=off TEST_PATCHED=$caller run_patched 1 "$last_seed"
check "stock reads them all" equal 0 "$(<stock/status)"
check "it finds tables" grep -q '^level 0 type 6:' stock/stdout
check "and images" grep -q '^level 0 type 9:' stock/stdout
check "the blocks, lines and words are the same" same_results

need_device
image=$(page 32 16 2 png)
run_stock "$image" out tsv
run_patched "$image" out tsv
check "with the stages on blobs, the text is stock's" same_results
check "and they use the device" equal true \
  "$(report '[.stages | .neighbours, .tab_candidates, .projection | .device > 0] | all')"
