#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# The largest images that Tesseract takes, and larger ones, through the command.

. "$TEST_SOURCE/tests/faults/lib.sh"
need TEST_PATCHED TEST_STOCK
need_program /usr/bin/time

# sized DEPTH WIDTH HEIGHT [OPTION...]: under a cap on memory and on processor time.
sized() (
  local file=$scratch/large.png
  "$helpers/enlarge" "$(page "$1" 1 5 png table)" "$2" "$3" "$file" || return
  shift 3
  rm -f "$scratch/log"
  # A driver is loaded only with several gigabytes to spare.
  ulimit -d $(((gigabytes + 6) << 20)) -t "$seconds"
  export OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT_LOG=$scratch/log
  run_stock "$file" out "$@" tsv
  printf '#!/bin/sh\nexec /usr/bin/time -qo "%s" -f %%M "%s" "$@"\n' "$scratch/peak" "$TEST_PATCHED" >timed
  chmod +x timed
  TEST_PATCHED=$scratch/timed run_patched "$file" out "$@" tsv
  (($(<peak) < gigabytes << 20)) || return
  # Neither may have met a cap. With a windowed thresholder, stock dies of a length_error.
  went_well && { (($(status) <= 1)) || grep -q length_error "$scratch/stock/stderr"; }
)

# taken STAGE ARGUMENT...
taken() {
  local stage=$1
  shift
  sized "$@" && on_device "$stage"
}

# No stage of any image ran, which it would have before the first line.
refused() {
  sized "$@" && equal 0 "$(pieces device)" && grep -q 'too large' "$scratch/patched/stderr"
}

left_to_the_host() {
  sized "$@" && equal 0 "$(logged launch)"
}

gigabytes=2 seconds=120
check "1 x 32767" taken threshold 8 1 32767
check "32767 x 1" taken threshold 32 32767 1
check "32767 x 120" taken line_masks 8 32767 120
check "1 x 32768 is refused" refused 8 1 32768
check "32768 x 120 in colour is refused" refused 32 32768 120
check "100000 x 3000 is refused" refused 1 100000 3000
for method in 1 2; do
  check "32768 x 120 with thresholding_method=$method" \
    left_to_the_host 32 32768 120 -c thresholding_method=$method
done

if slow; then
  gigabytes=12 seconds=3000
  check "20000 x 20000" taken threshold 8 20000 20000
  check "20000 x 20000 in colour" taken threshold 32 20000 20000
  check "32767 x 32767" sized 1 32767 32767
  check "32767 x 3000 with tiled Otsu" taken tiled_otsu 8 32767 3000 -c thresholding_method=1
  check "3000 x 32767 with Sauvola" taken sauvola 8 3000 32767 -c thresholding_method=2
  check "40000 x 40000 is refused" refused 1 40000 40000
fi
