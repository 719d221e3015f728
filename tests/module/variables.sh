# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module's variables, through its table and with the real drivers.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need_device
need_program jq

device=${TEST_DEVICE:-1}
devices=$(clinfo --list | grep -c 'Device #')
name=$(clinfo --list | sed -n 's/.*Device #[0-9]*: //p' | sed -n "${device}p")
mkdir no-drivers
sides=(40)

# gives OUTPUT MESSAGE_LINES NAME=VALUE...: each NAME gets the prefix TESSERACT_OPENCL_.
gives() {
  local output=$1 lines=$2
  shift 2
  capture run env "${@/#/TESSERACT_OPENCL_}" "$TEST_BUILD/tests/module/table_caller" \
    "$TEST_MODULE" "${sides[@]}"
  if ! equal "0 $output" "$(<run/status) $(<run/stdout)" ||
    [[ $lines != any && $lines != "$(wc -l <run/stderr)" ]]; then
    cat run/stderr
    return 1
  fi
}

is_fatal() {
  ! gives "" any STRICT=" Yes" "DEVICE=$1" >/dev/null && equal 1 "$(<run/status)" && says "$2"
}

says() { grep -qF -- "$1" run/stderr; }

check "nothing set: a small job loads no driver" gives "host no-driver" 0
check "a number" gives "device driver" 0 "DEVICE=$device" STRICT=1
check "nothing is left in the working directory" equal "status stderr stdout" "$(cd run && echo *)"
check "part of a name, in capitals, from a DOS file" \
  gives "device driver" 0 "DEVICE= $(tr '[:lower:]' '[:upper:]' <<<"${name:0:7}")"$'\r' STRICT=1
check "the number after the last" gives "host driver" 0 "DEVICE=$((devices + 1))" STRICT=1
check "off loads no driver" gives "host no-driver" 0 "DEVICE= Off" STRICT=1
check "nor does native" gives "host no-driver" 0 DEVICE=native STRICT=1

sides=(40 50)
check "anything else: one warning, then auto" gives "host host driver" 1 DEVICE=quantum
check "the warning lists the devices" says "$device = $name"
check "strict: an unknown device is fatal" is_fatal quantum "names no device"
OCL_ICD_VENDORS=$scratch/no-drivers check "no driver: silent" gives "host host driver" 0 DEVICE=gpu
OCL_ICD_VENDORS=$scratch/no-drivers check "strict: no driver is fatal" is_fatal 1 "no such device"
OCL_ICD_VENDORS=$scratch/no-drivers check "log error names a missing device" \
  gives "host host driver" 1 DEVICE=gpu LOG=error

sides=(40 32768 50)
check "log error is silent when all is well" \
  gives "device host device driver" 0 "DEVICE=$device" LOG=error
check "log info" gives "device host device driver" any "DEVICE=$device" "LOG=INFO "
check "it names the device" says "using $name"
check "and says why a stage stayed on the host" says "threshold runs on the processor: "

file="$scratch/a \"report\" \$(here)"
gives "device host device driver" 0 "DEVICE=$device" "REPORT=$file"
gives "host host host no-driver" 0 DEVICE=off "REPORT=$file"
check "the report gets a line a process" equal \
  "$name 2 1 true 0 0"$'\n'"none 0 3 false 0 0" \
  "$(jq -Rr 'fromjson | [.device, (.stages | (.threshold | .device, .host, .ms > 0),
    .line_masks.host, .network.host)] | map(tostring) | join(" ")' "$file")"
check "a report that cannot be written is no failure" \
  gives "host host host no-driver" 0 DEVICE=off "REPORT=$scratch/missing/report"
