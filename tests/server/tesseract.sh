# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The patched tesseract gives stock's results with a server, whatever becomes of that server.

. "$TEST_SOURCE/tests/server/lib.sh"
need TEST_TOOL TEST_PATCHED TEST_STOCK
need_device

bad_peer=$TEST_BUILD/tests/server/bad_peer
image=$(page 32 3 1 png table)
export TESSERACT_OPENCL_SERVER=$socket TESSERACT_OPENCL_DEVICE=''

served() {
  same_as_stock "$image" out "$@" txt tsv hocr && on_device line_masks network
}

on_the_host() {
  TESSERACT_OPENCL_STRICT='' same_as_stock "$image" out txt tsv hocr &&
    equal true "$(report '.stages.network | .device == 0 and .host > 0')"
}

# fatal_if_strict TEXT
fatal_if_strict() {
  run_patched "$image" out
  [[ $(<patched/status) != 0 ]] && says patched/stderr "$1"
}

check "absent: the host does the work" on_the_host
check "absent: no server was started" test ! -e "$socket"
check "absent: strict mode names the socket" fatal_if_strict "$socket: nothing listens"

start ready "$bad_peer" newer "$socket"
check "other version: the host does the work" on_the_host
check "other version: strict mode says so" fatal_if_strict "of the protocol"
kill_tree "$started"

start_server "$socket"
check "the server does every stage" eval 'served && on_device threshold'
check "and Sauvola's method" eval 'served -c thresholding_method=2 && on_device sauvola'
# without_stderr PROGRAM ARGUMENT...: libpng's warnings, for one, go there at any time.
without_stderr() {
  TESSERACT_OPENCL_STRICT=1 strace -f -qq -o sockets -e trace=connect bash -c '"$@" 2>&-' - "$@"
}
no_low_socket() {
  equal "$(without_stderr "$TEST_STOCK" "$image" - tsv)" "$(without_stderr "$@" "$image" - tsv)" &&
    grep -qF "$socket" sockets && ! grep -E 'connect\([012],' sockets
}
if command -v strace >/dev/null; then
  check "a closed standard error gets no socket" no_low_socket "$TEST_PATCHED"
  LD_LIBRARY_PATH=$TEST_PREFIX/lib check "nor in another program" no_low_socket "$TEST_STOCK"
fi
if slow && [[ -e $TEST_CORPUS/models/fra_best.traineddata ]]; then
  check "and a float model" served --tessdata-dir "$TEST_CORPUS/models" -l fra_best
fi

# A private server would log the device's choice.
starts_no_server() {
  TESSERACT_OPENCL_LOG=debug run_patched "$image" out && on_device network && ! grep 'kernels' patched/stderr
}

check "a client starts no server of its own" starts_no_server

many_at_once() {
  local seed clients=()
  for seed in 1 2 3 4; do
    TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_REPORT=$scratch/many.json \
      capture "client$seed" "$TEST_PATCHED" "$(page 8 3 "$seed" png)" out tsv &
    clients+=($!)
  done
  wait "${clients[@]}"
  for seed in 1 2 3 4; do
    run_stock "$(page 8 3 "$seed" png)" out tsv
    diff -r stock "client$seed" || return
  done
  equal 4 "$(jq -s 'map(.stages.network | select(.device > 0 and .host == 0)) | length' many.json)"
}
check "four processes at once get their own results" many_at_once

# meets SIGNAL: the server gets it between the two pages of one process.
meets() {
  run_stock - - -c stream_filelist=1 tsv < <(printf '%s\n' "$image" "$image")
  rm -rf patched
  TESSERACT_OPENCL_STRICT='' run_patched - - -c stream_filelist=1 tsv < <(
    echo "$image"
    eventually test -s "$scratch/patched/stdout"
    eventually grep -q '^5' "$scratch/patched/stdout"
    kill "-$1" "$server"
    echo "$image"
  )
  same_results && equal true "$(report '.stages.network | .device > 0 and .device == .host')"
}

kill -STOP "$server"
TESSERACT_OPENCL_TIMEOUT=1 check "stuck: the host does the work" on_the_host
TESSERACT_OPENCL_TIMEOUT=1 check "stuck: strict mode says so" fatal_if_strict "timed out"
kill -CONT "$server"
check "the server serves again afterwards" served
check "killed in the middle of a document: the host finishes it" meets KILL
check "the socket that it left: the host does the work" on_the_host

start_server "$socket" --buffer-megabytes 1
check "short of memory: the host does the rest" same_as_stock "$image" out tsv
check "short of memory: that is no failure" equal "0 1" "$(report '"\(.failures) \(.stages.threshold.host)"')"
kill_tree "$server"

OCL_ICD_VENDORS=$scratch start serving "$TEST_TOOL" serve "$socket"
check "with no GPU, the server says so" says "$log" "no usable GPU"
check "and its clients work on the host, even if strict" same_as_stock "$image" out tsv
check "with the native back end" equal "none 0" "$(report '"\(.device) \(.stages.network.device)"')"
kill_tree "$started"

if [[ $("$TEST_TOOL" devices --json | jq '[.devices[] | select(.type != "cpu")] | length') == 0 ]]; then
  start serving "$TEST_TOOL" serve "$socket"
  check "it takes no CPU driver unless that is named" says "$log" "serving no device"
fi
