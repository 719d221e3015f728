# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the parts with fused multiply-adds share.

. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# fused_with COMPILER: both Tesseracts for x86-64-v3. Only an optimizing GCC fuses.
fused_with() {
  local kind
  grep -qw avx2 /proc/cpuinfo || skip "needs AVX2"
  for kind in patched stock; do
    build_tesseract "$kind" 5.3.0 "$PWD/$kind" CXX="$1" CXXFLAGS='-O2 -march=x86-64-v3'
  done
  [[ $(objdump -d stock/tree/build/src/lstm/.libs/*-lstm.o) == *vfmadd* ]]
  compare_by reads_every_way "$PWD"/{patched,stock}/prefix/bin/tesseract auto avx2 off device
  # The host patches have arithmetic of their own, outside the network too.
  [[ -z ${TEST_CORPUS-} ]] || (
    # shellcheck source=/dev/null
    . "$plain/tests/env.sh"
    TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_MODULE=$TEST_MODULE "$top/tests/e2e/compare-corpus" \
      -c stock/results -m '^(pages|odd)/' "$PWD"/{stock,patched}/prefix/bin/tesseract "$TEST_CORPUS"
  )
}
