#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Fails the calls of a whole process: each name once, or with $TEST_SLOW their uses in every way.
# faults_test has every use for the module alone.

. "$TEST_SOURCE/tests/faults/lib.sh"
isolate
keep_to_one_variant
faults=(once always lost)
injected=0

# Returns 2 if the run had too few calls to meet the fault.
fail_at() {
  survives "pace=1 $1" || { echo "under the plan: $1"; return 1; }
  (($(logged injected) > 0)) || return 2
  injected=$((injected + 1))
}

# every_use FAULT CALL: most calls set a kernel's argument, and those of one launch all fail alike.
every_use() {
  local use step=1
  [[ $2 != clSetKernelArg ]] || step=10
  for ((use = 1; ; use += step)); do
    fail_at "fail=$1 call=$2 use=$use" || return $(($? == 2 && use > 1 ? 0 : 1))
  done
}

run pace=1
calls=$(count_calls)
if slow; then
  while read -r _ call; do
    for fault in "${faults[@]}"; do
      check "every use of $call: $fault" every_use "$fault" "$call"
    done
  done <<<"$calls"
  check "every command fails after it was queued" every_use event ""
else
  while read -r uses call; do
    plan="fail=${faults[injected % 3]} call=$call use=$(((uses + 2) / 3))"
    check "$plan" fail_at "$plan"
  done <<<"$calls"
  for call in NDRangeKernel ReadBuffer WriteBuffer; do
    check "clEnqueue$call fails after it was queued" fail_at "fail=event call=clEnqueue$call"
  done
fi
echo "faults injected: $injected"
