#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Drivers that are absent, broken, wrong, small, or that crash.

. "$TEST_SOURCE/tests/faults/lib.sh"

imports_are_covered() {
  local uncovered
  uncovered=$(comm -23 \
    <(nm -D --undefined-only "$TEST_MODULE" | grep -o '\<cl[A-Z][A-Za-z]*' | sort -u) \
    <(awk '$1 == "covers" { print $2 }' "$scratch/log" | sort -u))
  equal "" "$uncovered"
}
check "the layer covers every call that the module can make" imports_are_covered

add_broken_drivers() {
  echo "$helpers/.libs/stub_driver.so" >"$OCL_ICD_VENDORS/a-stub.icd"
  echo "/absent/driver.so" >"$OCL_ICD_VENDORS/b-absent.icd"
  echo "$TEST_MODULE" >"$OCL_ICD_VENDORS/c-no-driver.icd"
  : >"$OCL_ICD_VENDORS/d-empty.icd"
}

broken_drivers() {
  local installed=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors} name
  uses_device "" && name=$(report .device) || return
  export OCL_ICD_VENDORS=$scratch/vendors
  mkdir "$OCL_ICD_VENDORS"
  avoids_device "" && TESSERACT_OPENCL_DEVICE=gpu avoids_device "" || return
  add_broken_drivers
  avoids_device "" && (($(logged "call clGetDeviceIDs") >= 3)) || return
  cp "$installed"/*.icd "$OCL_ICD_VENDORS"
  TESSERACT_OPENCL_DEVICE=$name uses_device ""
}
check "no driver, broken ones, and a good one beside them" alone broken_drivers

wrong_results() {
  rm "$cache"/verdict-*
  keep_to_one_variant
  avoids_device fail=wrong && (($(logged launch) > 0)) || return
  avoids_device fail=wrong && equal 0 "$(logged launch)"
}
check "a driver that computes wrongly is caught once" alone wrong_results

small_device() {
  survives "$1" && (($(pieces device) > 0))
}
POCL_WORK_GROUP_SPECIALIZATION=0 check "small groups, local memory and buffers" \
  alone small_device "group=7 local=4096 buffer=1000000"
check "a device too small for anything" alone avoids_device "local=1 buffer=64"

lost_midway() {
  uses_device pace=1 2 || return
  local launches calls
  launches=$(logged "call clEnqueueNDRangeKernel")
  survives "pace=1 fail=$1 call=clEnqueueNDRangeKernel use=$launches" 6 || return
  (($(pieces device) > 0 && $(pieces host) > 0)) || return
  # The device is left alone after three failures, and those of other threads at that moment.
  calls=$(report .failures)
  ((calls >= 3 && calls <= 5)) || equal 3 "$calls"
}
check "a device lost in the middle of a document" alone lost_midway lost
check "launches that fail from the middle of a document on" alone lost_midway always

strict_names_the_call() {
  TESSERACT_OPENCL_STRICT=1 run "fail=once call=clEnqueueWriteBuffer"
  equal 1 "$(status)" &&
    grep -q 'clEnqueueWriteBuffer.*CL_OUT_OF_RESOURCES' "$scratch/patched/stderr"
}
check "strict mode names the call and the error" alone strict_names_the_call

# Each step may crash twice. The builds of the image and network kernels are two steps.
stops_crashing() {
  local plan="fail=signal signal=11 call=$1 use=${2-1}" crashes=0
  while avoids_device "$plan" && (($(logged injected) > 0)); do
    ((++crashes <= 4)) || return
  done
  ((crashes >= 2)) && avoids_device "$plan" && equal 0 "$(logged injected)"
}

selftest_clears() {
  stops_crashing "$1" && avoids_device "" || return
  # With no driver, so that it has nothing to test.
  mkdir "$scratch/none"
  OCL_ICD_VENDORS=$scratch/none "$TEST_TOOL" selftest >/dev/null 2>&1
  uses_device ""
}

# tool_reports CALL STATUS TEXT COMMAND...: the tool outlives a crash in that call, and says so.
tool_reports() {
  OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=signal signal=11 call=$1 use=1" \
    "$TEST_TOOL" "${@:4}" >"$scratch/said" 2>&1
  equal "$2" $? && grep -q "$3" "$scratch/said"
}

check "devices names a crash" alone tool_reports clGetDeviceIDs 0 "a driver crashed" devices
check "and so does selftest" alone tool_reports clCreateContext 1 "failed .*driver's process" selftest --stage grey
for call in clGetDeviceIDs clCreateContext clCreateCommandQueue; do
  check "a crash in $call does not come back" alone stops_crashing "$call"
done
check "a crashing compiler is skipped until selftest" alone selftest_clears clBuildProgram

# Three times, which would be enough to count as the driver's crashes.
killed_callers() {
  local -x OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=hang call=$2" TEST_FAULT_LOG=$scratch/log
  for _ in 1 2 3; do
    : >"$scratch/log"
    TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} "$helpers/run_job" "$TEST_MODULE" 1 &
    eventually grep -q ^injected "$scratch/log" && kill "-$1" $! && ! wait $! 2>/dev/null &&
      eventually has_ended "$(sed -n 's/^process //p' "$scratch/log")" || return
  done
  uses_device ""
}

for call in clGetDeviceIDs clBuildProgram clEnqueueNDRangeKernel; do
  check "a caller killed during $call leaves no server, and disables nothing" alone killed_callers KILL "$call"
done
check "nor does one that crashes" alone killed_callers ABRT clCreateContext

without_a_server() {
  local copy=$scratch/${TEST_MODULE##*/}
  cp "$TEST_MODULE" "$copy"
  TEST_MODULE=$copy TESSERACT_OPENCL_MODULE=$copy avoids_device ""
}

check "if no server can be started, the host does the work" alone without_a_server

# The layer is in the server, and stops it in the middle of a call.
frozen_server() {
  TESSERACT_OPENCL_TIMEOUT=2 run "fail=stop call=clEnqueueNDRangeKernel"
  same_results && (($(logged injected) == 1)) && eventually has_ended "$(sed -n 's/^process //p' "$scratch/log")"
}

check "a server that is frozen is given up, and killed" alone frozen_server

# `auto` looks before any driver is loaded, and must find what a run has noted afterwards.
notes_alike() {
  local -x OCL_ICD_FILENAMES=libone.so:libother.so
  local notes
  uses_device gpu=1 && notes=$(ls "$cache"/warm-*) && uses_device "gpu=1 cut=1" &&
    equal "$notes" "$(ls "$cache"/warm-*)"
}
check "a loader that cuts up its variable hides no warm cache" alone notes_alike
