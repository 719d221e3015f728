#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# A driver that crashes or exits at each kind of call, garbles a transfer, or whose kernels turn
# wrong, in a whole process that reads or trains. With $TEST_SLOW, at many more uses.

. "$TEST_SOURCE/tests/faults/lib.sh"

# struck JOB FAULT CALL USE: the job ends as stock's, and leaves no process. How often it makes a call
# varies with the machine's load, so a run that ends before that use is repeated with its own last one.
struck() {
  local use=$4 made
  while "$1" "pace=1 fail=$2 call=$3 use=$use" && went_well; do
    (($(logged injected) == 0)) || return 0
    made=$(logged "call $3 ")
    ((made > 0 && made < use)) || break
    use=$made
  done
  echo "under the plan: fail=$2 call=$3 use=$use"
  return 1
}

# noticed JOB FAULT CALL USE: the same, and the failure was counted.
noticed() {
  struck "$@" && (($(report .failures) > 0))
}

# uses COUNT PARTS: that many uses, spread evenly from the first to the last.
uses() {
  local parts=$2 part
  ! slow || parts=$((10 * parts))
  for ((part = 0; part < parts; part++)); do
    echo $((parts == 1 ? ($1 + 1) / 2 : 1 + ($1 - 1) * part / (parts - 1)))
  done | uniq
}

sweep() {
  local job=$1 count call use fault
  "$job" "" && "$job" pace=1
  check "$job: a clean run is on the device" equal 0 "$(pieces host)"
  while read -r count call; do
    for use in $(uses "$count" 1); do
      for fault in "signal signal=11" exit; do
        check "$job: $fault at $call $use" alone struck "$job" "$fault" "$call" "$use"
      done
    done
    case $call in
      clEnqueueReadBuffer | clEnqueueWriteBuffer) fault=garble ;;
      clEnqueueNDRangeKernel) fault=wrong ;;
      *) continue ;;
    esac
    # The last launch may be that of a checksum, which stays right, and on a busy machine the
    # clean run has a few more launches than this one.
    for use in $(uses $((count - 4 - count / 20)) 6); do
      check "$job: $fault at $call $use" alone noticed "$job" "$fault" "$call" "$use"
    done
  done < <(count_calls)
}

reading() { run "$1"; }

training() {
  local options=(--traineddata "$TESSDATA_PREFIX/eng.traineddata" --train_listfile "$lines/list"
    --net_spec '[1,12,0,1 Ct3,3,8 Mp2,3 Lfys12 Lrx24 O1c1]' --model_output out --max_iterations 8)
  rm -rf "$scratch"/{log,stock}
  [[ -d $lines/stock ]] || OMP_THREAD_LIMIT=1 capture "$lines/stock" "${TEST_STOCK%/*}/lstmtraining" "${options[@]}"
  cp -r "$lines/stock" "$scratch"
  OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT=$1 TEST_FAULT_LOG=$scratch/log TESSERACT_OPENCL_STRICT='' \
    TEST_PATCHED=${TEST_PATCHED%/*}/lstmtraining run_patched "${options[@]}"
}

sweep reading

if [[ -x ${TEST_PATCHED%/*}/lstmtraining && -x ${TEST_STOCK%/*}/lstmtraining ]]; then
  lines=$scratch/lines
  mkdir "$lines" && cp "$(page 8 2 1 png)" "$lines/page.png" && echo "$lines/page.lstmf" >"$lines/list"
  for config in lstmbox lstm.train; do
    OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$lines"/page{.png,} $config 2>/dev/null
  done
  sweep training
fi
