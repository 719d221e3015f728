# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What programs do with the API: one program on the patched library and on stock's.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

caller=$TEST_BUILD/tests/e2e/api_caller
stock_library=$(ldd "$TEST_STOCK" | awk '/libtesseract/ { print $3 }')
need caller stock_library

# same_through_api HABIT IMAGE
same_through_api() {
  LD_PRELOAD=$stock_library OMP_THREAD_LIMIT=1 capture stock "$caller" "$@"
  TEST_PATCHED=$caller run_patched "$@"
  equal 0 "$(<stock/status)" && grep -q '^5' stock/stdout && same_results
}

check "raw buffers" same_through_api buffers "$(page 32 2 2 png)"
check "are packed on the device" on_device pack threshold
check "rectangles in a grey image" same_through_api rectangles "$(page 8 3 4 png)"
check "are thresholded on the device" on_device threshold tiled_otsu
check "rectangles in a colour image" same_through_api rectangles "$(page 32 3 4 png)"
check "are made grey on the device" on_device threshold grey

text=$(page 8 4 5 png)
TESSERACT_THREADS=3 check "progress, cancellation and a deadline" same_through_api monitor "$text"
check "stop three of five pages" equal 3 "$(grep -c '^status -1' patched/stdout)"
has_double_precision || check "with the lines on the device" on_device network
TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=off check "and on host threads" \
  same_through_api monitor "$text"

check "a progress function that sets a variable, or draws" same_through_api changes "$(negative 8 4 6)"
TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=off check "and with host threads" \
  same_through_api changes "$(negative 8 4 6)"
check "an input image that is edited between calls" same_through_api edits "$(page 32 2 2 png)"
check "a class with a Threshold of its own" same_through_api subclass "$(page 32 2 2 png)"
check "const functions from several threads" same_through_api threads "$text"

# With no verdict in the cache, the self-tests run too.
own_allocator() {
  mkdir -p cold && mkdir -m 700 cold/tesseract-opencl
  cp "$TEST_CACHE"/tesseract-opencl/kernels-* cold/tesseract-opencl
  XDG_CACHE_HOME=$scratch/cold OMP_THREAD_LIMIT=4 same_through_api allocator "$text" &&
    on_device tiled_otsu
}
check "a program's allocator is called on its own thread alone" own_allocator

# Stock's result comes only if the page does not wait for the compiler.
if [[ -e $TEST_FAULT_LAYER ]]; then
  OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=hang call=clBuildProgram" \
    check "a deadline waits for no named device" same_through_api deadline "$text"
fi
