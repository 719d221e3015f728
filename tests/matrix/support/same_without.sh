# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A Tesseract that lacks some patches gives stock's output, whichever parts are left to do the work.

# shellcheck source=tests/training/lib.sh
. "$TEST_SOURCE/tests/training/lib.sh"

colour=$(page 32 3 2 png table)
printf '%s\n' "$colour" "$(page 8 2 1 png)" "$(page 1 2 3 png)" >pages
for method in 0 2; do
  check "on a device, with method $method" reads "$colour" -c thresholding_method=$method
done
export TESSERACT_OPENCL_DEVICE=off
TESSERACT_THREADS=2 check "a list" same_as_stock "$scratch/pages" out tsv hocr pdf
TESSERACT_OPENCL_NATIVE=off check "Tesseract's own network" reads "$(page 8 2 1 png)"
check "orientation" same_as_stock "$(page 8 6 1 png)" out --psm 0

# Stock was optimized, and this build may not be. GCC fuses the last products of Tesseract's dot
# product only when it optimizes, and the AVX version fuses none.
export DOTPRODUCT=avx
lines one "$(page 8 2 1 png)"
list training one
arguments=(lstmtraining --traineddata "$english" --train_listfile "$scratch/training" --model_output out
  --max_iterations 10 --net_spec "$small_network")
stock "${arguments[@]}"
patched "${arguments[@]}"
check "training" same_results
