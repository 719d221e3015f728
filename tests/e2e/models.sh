# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A float model and a model with both engines, from the corpus, against stock.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need TEST_CORPUS
need_program xz
need_device
[[ -d $TEST_CORPUS/models ]] || skip "needs $TEST_CORPUS/models"
! has_double_precision || skip "needs single precision"

export TESSDATA_PREFIX=$TEST_CACHE/models
mkdir -p "$TESSDATA_PREFIX"
ln -sf "$TEST_CORPUS/models/fra_best.traineddata" "$TESSDATA_PREFIX"
xz --decompress <"$TEST_CORPUS/models/eng_combined.traineddata.xz" >"$TESSDATA_PREFIX/eng_combined.traineddata"
text=$(page 8 2 7 png)

# The kernels follow the sums of SSE, AVX and AVX-512. Elsewhere a float model may stay on the host.
float_stage=line_masks
[[ $("$TEST_STOCK" --version 2>&1) == *"Found AVX"* ]] && float_stage=network

check "a float model" reads_on_device "$float_stage" "$text" -l fra_best
TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=2 check "on host threads" reads "$text" -l fra_best
[[ $float_stage != network ]] ||
  DOTPRODUCT=sse check "summed as SSE does" reads_on_device network "$text" -l fra_best
for product in generic fma; do
  check "with dotproduct=$product" reads "$text" -l fra_best -c "dotproduct=$product"
  check "an integer model with it" reads "$text" -l eng_combined --oem 1 -c "dotproduct=$product"
done
for engine in 1 2; do
  check "both engines, --oem $engine" reads_on_device network "$text" -l eng_combined --oem "$engine"
done
check "the legacy engine alone" reads_on_device threshold "$text" -l eng_combined --oem 0
check "a float and an integer model" reads_on_device "$float_stage" "$text" -l fra_best+eng_combined
