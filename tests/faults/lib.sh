# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs whole processes under the fault layer. They are the patched tesseract, held to stock's output,
# messages and status; or, in a build without Tesseract, run_job.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_FAULT_LAYER
need_program jq
need_device
ulimit -c 0

helpers=$TEST_BUILD/tests/faults
image=$(page 8 1 5 png table)
shared_cache=$XDG_CACHE_HOME/tesseract-opencl

has_tesseract() { [[ -x $TEST_PATCHED && -x $TEST_STOCK ]]; }

# run PLAN [PAGES]: fault_layer.h describes the plan. The layer's log is $scratch/log.
run() {
  local pages=${2-1} input=$image
  rm -f "$scratch/log"
  local -x OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT=$1 TEST_FAULT_LOG=$scratch/log
  local -x TESSERACT_OPENCL_STRICT=${TESSERACT_OPENCL_STRICT-}
  if ! has_tesseract; then
    capture "$scratch/stock" true
    TEST_PATCHED=$helpers/run_job run_patched "$TEST_MODULE" "$pages"
    return
  fi
  if ((pages > 1)); then
    input=$TEST_CACHE/pages/faults-$pages.txt
    for ((; pages > 0; pages--)); do echo "$image"; done >"$scratch/list"
    mv "$scratch/list" "$input"
  fi
  run_stock "$input" out tsv
  run_patched "$input" out tsv
}

# logged WORD: how many lines of the last run's log start with it.
logged() {
  touch "$scratch/log"
  grep -c "^$1" "$scratch/log"
}

status() { cat "$scratch/patched/status"; }

# Whether each process that loaded a driver in the last run has gone. A caller that dies of a signal
# cannot wait for that.
left_no_process() {
  local id
  touch "$scratch/log"
  while read -r id; do
    if (($(status) > 128)); then
      eventually has_ended "$id" || return
    else
      ! kill -0 "$id" 2>/dev/null || equal "no process" "$id" || return
    fi
  done < <(sed -n 's/^process //p' "$scratch/log")
}

# Whether the last run ended like stock's, left no process, and used OpenCL properly.
went_well() {
  same_results && left_no_process && ! grep -s '^misuse' "$scratch/log"
}

# survives PLAN [PAGES]
survives() {
  run "$@"
  went_well
}

# pieces device|host: how many pages and lines of the last run went there.
pieces() {
  report "[.stages[].$1] | add"
}

# uses_device PLAN, avoids_device PLAN: as survives, with all the work in that one place.
uses_device() {
  survives "$@" && equal 0 "$(pieces host)" && on_device threshold line_masks network
}

avoids_device() {
  survives "$@" && equal 0 "$(pieces device)"
}

# Gives the caller a directory and a cache of its own, with the kernels and verdicts of a clean run.
isolate() {
  scratch=$(mktemp -d "$scratch/XXXXXX")
  cache=$scratch/home/tesseract-opencl
  export XDG_CACHE_HOME=$scratch/home TMPDIR=$scratch
  mkdir "$XDG_CACHE_HOME" && mkdir -m 700 "$cache"
  cp "$shared_cache"/{kernels,verdict}-* "$cache"
}

outermost=$scratch
clean_up() { scratch=$outermost; }

# Trying the other variants of the network after a fault would only add their compilation.
keep_to_one_variant() {
  TESSERACT_OPENCL_VARIANT=$(
    isolate
    TESSERACT_OPENCL_LOG=info run ""
    sed -n 's/.*integer models use the \(.*\) kernels/\1/p' "$scratch/patched/stderr"
  )
  export TESSERACT_OPENCL_VARIANT
}

# Prints how often the last run made each call, and the call.
count_calls() {
  awk '$1 == "call" { print $2 }' "$scratch/log" | sort | uniq -c
}

# alone FUNCTION ARGUMENT...
alone() (
  isolate
  "$@"
)

check "a clean run is on the device" uses_device ""
if [[ $(logged covers) == 0 && -z $TEST_DEVICE_REQUIRED ]]; then
  skip "needs an OpenCL loader that takes layers"
fi
