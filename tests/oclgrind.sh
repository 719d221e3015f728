# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs the cases named *OnOclgrind* on Oclgrind's simulated device, which reports races, reads of
# uninitialised or foreign memory, and misuse of the API. Its findings leave the exit status alone.

. "$TEST_SOURCE/tests/support/lib.sh"
need_program oclgrind

# simulate PROGRAM ARGUMENT...: leaves the findings in a file of that name.
# The check for uninitialised values does not know all instructions that the optimizer makes.
simulate() {
  local checks=(--check-api --data-races)
  # That check crashes Oclgrind 21.10 where vectors are joined, as in the cpu variant. Training
  # uploads to parts of one buffer, which it cannot follow either; see below.
  [[ $* == @(*/cpu_*|*/training_test*) ]] || checks+=(--uninitialized)
  : >findings
  TEST_CACHE=$scratch/cache TEST_DEVICE=1 TEST_DEVICE_REQUIRED=1 TESSERACT_OPENCL_TIMEOUT=600 \
    oclgrind "${checks[@]}" --num-threads 1 --max-errors 10 --build-options -cl-opt-disable \
    --log findings "$TEST_BUILD/$1" "${@:2}" >output 2>&1 && grep -q '^\[ *OK \]' output && return
  head -n 60 findings output | sed 's/^/# /'
  return 1
}

# A quick run leaves out the cases that differ from another only in their arithmetic or their size.
cases_of() {
  local left_out='-*_fused:*float16p:*cpu_float16:DeepProducts.*'
  [[ -z ${TEST_SLOW-} ]] || left_out=
  "$TEST_BUILD/$1" --gtest_list_tests --gtest_filter="*OnOclgrind*$left_out" |
    awk '/^[^ ]/ { suite = $1 } /^ / { print suite $1 }'
}

# A process for each case: after a small upload, Oclgrind takes the rest of that buffer for
# uninitialised, whatever a kernel writes there.
finds_nothing() {
  simulate "$1" --gtest_filter="$2" && equal "" "$(head -n 100 findings)"
}

finds() {
  simulate tests/image/image_test --gtest_also_run_disabled_tests \
    --gtest_filter="FaultyKernel.DISABLED_$1" && grep -qi "$2" findings
}

check "a race is found" finds Race "data race"
check "a read beyond a buffer is found" finds Overrun "invalid read"
check "an uninitialised value is found" finds Uninitialised "uninitialized"
for program in $OCLGRIND_TESTS; do
  mapfile -t names < <(cases_of "$program")
  check "$program has cases for Oclgrind" test ${#names[@]} -gt 0
  for name in "${names[@]}"; do
    check "$name has no findings" finds_nothing "$program" "$name"
  done
done
