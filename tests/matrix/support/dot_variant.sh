# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: dot_variant.sh [LAUNCHER...]
#
# Device 1 has cl_khr_integer_dot_product, and the variant for it gives the twin's and stock's bits.

. "$TEST_SOURCE/tests/support/lib.sh"
export TESSERACT_OPENCL_TIMEOUT=120

printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "$@" "$TEST_PATCHED")" >launch
chmod +x launch
TEST_PATCHED=$scratch/launch

"$@" "$TEST_TOOL" selftest --device 1 --stage network --all-variants >verdicts
check "the device tries the variant, which passes its self-test" grep -E '\<dot\>.* passed' verdicts

TEST_SLOW=1 check "every shape equals the twin" \
  "$@" "$TEST_BUILD/tests/network/network_test" --gtest_filter='*/dot_*' --gtest_output=json:cases.json
check "no case was skipped" \
  jq -e '[.testsuites[].testsuite[].result] | unique == ["COMPLETED"]' cases.json

export TESSERACT_OPENCL_VARIANT=dot
images=("$(page 32 6 1 png table)")
[[ -z $TEST_CORPUS ]] || images+=("$TEST_CORPUS"/pages/{bw-memo.tif,colour-huckfinn.jpg})
for image in "${images[@]}"; do
  check "${image##*/}" same_as_stock "$image" out -c tessedit_create_tsv=1
  check "its lines were on the device" on_device network
done
TESSERACT_OPENCL_LOG=info run_patched "${images[0]}" out
check "in that variant" grep -F "use the dot kernels" patched/stderr
