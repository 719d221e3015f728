#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Calls that never return. The processes mostly sleep, so they all run at once.

. "$TEST_SOURCE/tests/faults/lib.sh"

# hangs CALL USE [PAGES]
hangs() {
  local -x TESSERACT_OPENCL_TIMEOUT
  # On a busy machine, an earlier call may be taken for stuck.
  for TESSERACT_OPENCL_TIMEOUT in 2 20; do
    survives "pace=1 fail=hang call=$1 use=$2" "${3-1}" || return
    (($(logged injected) == 1)) && return
  done
  return 1
}

# The last use of a call in one page is in the middle of three.
hangs_midway() {
  hangs "$@" 3 && (($(pieces host) > 0))
}

hangs_are_remembered() {
  hangs clCreateContext 1 && hangs clCreateContext 1 &&
    avoids_device "fail=hang call=clCreateContext" && equal 0 "$(logged injected)"
}

# `auto` takes the device for a GPU, and the document is long enough for it to start the driver.
auto_never_waits() {
  uses_device gpu=1 || return # It notes that the kernels are compiled.
  local -x TESSERACT_OPENCL_DEVICE=auto TESSERACT_OPENCL_TIMEOUT=86400
  avoids_device "gpu=1 fail=hang call=clCreateContext" 40 && equal 1 "$(logged injected)"
}

names=()
jobs=()
start() {
  names+=("$1")
  shift
  alone "$@" &
  jobs+=($!)
}

run pace=1
start "a driver that hangs twice as it starts is skipped" hangs_are_remembered
has_tesseract && start "auto does not wait for a stuck driver, nor does exit" auto_never_waits
while read -r uses call; do
  start "$call never returns" hangs "$call" $(((uses + 1) / 2))
  if [[ $call == clFinish ]] || slow; then
    start "$call never returns at its first use" hangs "$call" 1
  fi
  if [[ $call == clFinish ]]; then
    start "a device stuck in the middle of a document" hangs_midway "$call" "$uses"
  fi
done < <(count_calls)

for index in "${!jobs[@]}"; do
  check "${names[index]}" wait "${jobs[index]}"
done
