#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# What programs that run tesseract, or hold its library, rely on. tests/clients has the real ones.

. "$TEST_SOURCE/tests/faults/lib.sh"
need TEST_PATCHED TEST_STOCK
isolate

# As OCRmyPDF reads it.
merged() {
  local program=$1
  shift
  capture "$scratch/merged" bash -c '"$@" 2>&1' - "$program" "$@"
  cat "$scratch"/merged/*
}

same_merged() {
  local -x OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT=$1 TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1}
  shift
  equal "$(merged "$TEST_STOCK" "$@")" "$(merged "$TEST_PATCHED" "$@")"
}

asks_no_driver() {
  local -x TEST_FAULT_LOG=$scratch/untouched
  "$@" && [[ ! -e $TEST_FAULT_LOG ]]
}

same_first_line() {
  local -x OPENCL_LAYERS=$TEST_FAULT_LAYER TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1}
  equal "$(merged "$TEST_STOCK" --version | sed -n 1,2p)" \
    "$(merged "$TEST_PATCHED" --version | sed -n 1,2p)"
}

check "--version" asks_no_driver same_first_line
check "--list-langs" asks_no_driver same_merged "" --list-langs
if "$TEST_STOCK" --list-langs | grep -qx osd; then
  check "--psm 0" same_merged "" "$(page 8 6 5 png)" - --psm 0
  check "--psm 0 on a failing device" same_merged "fail=lost call=clFinish" "$image" - --psm 0
fi

# The command starts a named device before it opens the image.
for plan in "" "fail=hang call=clGetDeviceIDs" "fail=hang call=clBuildProgram"; do
  TESSERACT_OPENCL_TIMEOUT=86400 check "exit while the driver starts: ${plan:-no fault}" \
    same_merged "$plan" /absent.png -
done
check "such exits disable nothing" uses_device ""

# embedded SCENARIO: see embedder.cpp. Stock's OpenMP threads do not survive a fork either.
embedded() {
  OMP_THREAD_LIMIT=1 TESSERACT_THREADS=2 TEST_PATCHED=$helpers/embedder run_patched "$1" "$image"
  run_stock "$image" - tsv
  sed -i 1d "$scratch/stock/stdout"
  same_results
}

# Each process that exits adds a line to the report.
lines_by_process() {
  jq -s -r 'map(.stages.network | if .device > 0 and .host == 0 then "device" else "host" end)
    | join(" ")' "$scratch/report.json"
}

embedded_on() {
  embedded "$1" && equal "$2" "$(lines_by_process)"
}

check "eight objects in eight threads" embedded_on threads device
check "a child forked after Init has a device of its own" embedded_on fork-first "device device"
check "so has one forked after the first use" embedded_on fork-later "device device"
check "the caller has no driver, no child to wait for and no SIGCHLD" embedded_on children device

as_pid_1() {
  printf '#!/bin/sh\nexec unshare --pid --fork --mount-proc "%s" "$@"\n' "$helpers/embedder" >"$scratch/embedder"
  chmod +x "$scratch/embedder"
  helpers=$scratch embedded_on children device
}

if unshare --pid --fork --mount-proc true 2>/dev/null; then
  check "nor as PID 1 of a container" as_pid_1
fi
check "the server holds none of the caller's descriptors" embedded_on descriptors device
check "a forked child does not keep its parent's server alive" embedded outlived
check "forks while another thread starts and uses the device" embedded fork-meanwhile
check "signal handlers, traps and the locale stay as they were" embedded_on state device
rm -r "$cache"
check "and stay so when the kernels are compiled" embedded_on state device

failing_threads() {
  local -x OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=lost call=clEnqueueNDRangeKernel use=90"
  TESSERACT_OPENCL_STRICT='' embedded threads && (($(report .failures) > 0))
}
check "eight threads lose their device" failing_threads

leaves_early() {
  local delay
  for delay in 0 3 10 30 100 300; do
    rm -f "$cache"/kernels-*
    TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} "$helpers/run_job" "$TEST_MODULE" 0 "$delay" || return
  done
  uses_device ""
}
check "a program that returns from main while the driver starts or compiles" leaves_early

# The driver's own cache would leave it nothing to compile.
exits_meanwhile() {
  local delay
  for delay in 400 1200; do
    rm -rf "$cache" "$scratch/pocl"
    POCL_CACHE_DIR=$scratch/pocl TEST_DELAY=$delay TEST_PATCHED=$helpers/embedder \
      run_patched "$1" "$image"
    equal "0 " "$(status) $(<"$scratch/patched/stderr")" || return
  done
}
check "exit() while other threads read and the driver compiles" exits_meanwhile exit-in-main
if slow; then
  check "the same from a thread that has read nothing" exits_meanwhile exit-in-thread
fi
