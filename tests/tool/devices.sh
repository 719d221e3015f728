# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `devices`, `selftest` and `profile`.

# shellcheck source=tests/tool/lib.sh
. "$TEST_SOURCE/tests/tool/lib.sh"
need_device

# The other tests must find neither a profile nor cleared verdicts.
export XDG_CACHE_HOME=$scratch/cache
stages=threshold,network

without_drivers() { OCL_ICD_VENDORS=$scratch/no-drivers "$@"; }

check "devices works without a driver" without_drivers tool devices
check "and says what to install" prints pocl-opencl-icd
check "for AMD too" eval 'prints rocm-opencl-icd && prints RUSTICL_ENABLE=radeonsi'
mkdir broken && echo libabsent.so >broken/absent.icd
OCL_ICD_VENDORS=$scratch/broken tool devices
check "a driver that does not load is named" prints "libabsent.so is installed but cannot be loaded"
check "selftest fails without a device" without_drivers refuses "no such device" selftest
check "and so does profile" without_drivers refuses "no such device" profile

check "devices" tool devices --json
check "it lists what clinfo does" \
  equal "$(clinfo --list | sed -n 's/.*Device #[0-9]*: //p')" "$(jq -r '.devices[].name' out)"
check "a CPU driver is unused" holds 'all(.devices[] | select(.type == "cpu");
  (.used | not) and (.reason | test("on the processor")))'
TESSERACT_OPENCL_DEVICE=1 tool devices --json
check "a named device is used" holds '.devices[0].used and .tool_device == 1'
TESSERACT_OPENCL_DEVICE=quantum tool devices
check "a setting that names nothing is pointed out" prints "names no device"

check "selftest" tool selftest --device 1 --stage "$stages" --json
check "it tests the stages that were asked for" holds '.passed and .tests[1].variant != "" and
  [.tests[] | .stage, .result] == ["threshold", "passed", "network", "passed"]'
check "selftest of an unknown device" refuses "names no device" selftest --device quantum
TESSERACT_OPENCL_VARIANT=unknown "$TEST_TOOL" selftest --stage network >out
check "a selftest in which nothing passes fails" equal 1 $?

XDG_CACHE_HOME=/dev/null/cache check "profile needs a cache" refuses "nowhere to keep" profile
check "profile" tool profile --stage "$stages,float_network" --json \
  --tesseract "${TEST_PATCHED:-missing}"
check "it measures the device" holds '[.stages[:3][] | .device_ms > 0] == [true, true, true]'
if [[ -x $TEST_PATCHED ]]; then
  check "and Tesseract's own code" holds '[.stages[:3][] | .host_ms > 0] == [true, true, true]'
else
  check "and nothing in place of Tesseract" holds 'all(.stages[]; .host_ms == null)'
  check "which it says" grep -q "host is not measured" err
fi
chosen=$(jq .chosen out)
tool devices --json
check "devices follows the profile" \
  holds ".profiled and [.devices[] | select(.used).name][0] == $chosen"
RUSTICL_ENABLE=other tool devices --json
check "but not when other devices may show" holds '.profiled | not'
