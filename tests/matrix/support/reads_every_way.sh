# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: reads_every_way.sh WAY...
#
# Pages equal stock's, with integer and float models, when the network runs in each of those ways:
# `device`, or a value of TESSERACT_OPENCL_NATIVE. $PAGES may name those of the corpus to read, and
# $INTEGER_ONLY leaves the float model out.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
export TESSERACT_OPENCL_TIMEOUT=600

reads_by() {
  if [[ $1 == device ]]; then
    reads_on_device network "${@:2}"
  else
    reads_on_host "$@"
  fi
}

images=("$(negative 32 4 6)")
if [[ -n $TEST_CORPUS ]]; then
  for name in ${PAGES-bw-memo.tif colour-huckfinn.jpg grey-table-ruled.png}; do
    images+=("$TEST_CORPUS/pages/$name")
  done
  # On x86, the second sums in eight lanes even where there is AVX-512.
  floats=(auto)
  [[ $("$TEST_STOCK" --version 2>&1) != *"Found AVX512F"* ]] || floats+=(avx)
  [[ -z ${INTEGER_ONLY-} ]] || floats=()
fi
for way; do
  for image in "${images[@]}"; do
    check "$way: ${image##*/}" reads_by "$way" "$image"
  done
  for product in "${floats[@]}"; do
    for image in "${images[@]:0:2}"; do
      check "$way: ${image##*/}, a float model, dotproduct=$product" \
        reads_by "$way" "$image" --tessdata-dir "$TEST_CORPUS/models" -l fra_best -c "dotproduct=$product"
    done
  done
done
