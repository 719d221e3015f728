#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Fails the calls of a whole process: each name once, or with $TEST_SLOW every use in every way.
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

every_use() {
  local use=0
  while true; do
    fail_at "fail=$1 use=$((++use))" || return $(($? == 2 && use > 20 ? 0 : 1))
  done
}

if slow; then
  for fault in "${faults[@]}" event; do
    check "every use of every call: $fault" every_use "$fault"
  done
else
  run pace=1
  calls=$(count_calls)
  while read -r uses call; do
    plan="fail=${faults[injected % 3]} call=$call use=$(((uses + 2) / 3))"
    check "$plan" fail_at "$plan"
  done <<<"$calls"
  for call in NDRangeKernel ReadBuffer WriteBuffer; do
    check "clEnqueue$call fails after it was queued" fail_at "fail=event call=clEnqueue$call"
  done
fi
echo "faults injected: $injected"
