# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `lstmtraining` against stock, in each way that tesstrain uses it.

# shellcheck source=tests/training/lib.sh
. "$TEST_SOURCE/tests/training/lib.sh"
need_device

lines grey "$(page 8 4 1 png)"
lines colour "$(page 32 2 2 png)"
lines binary "$(page 1 3 3 png)"
list training grey colour binary
new=(--net_spec "$small_network" --learning_rate 0.01)

check "from nothing" trains "$both" 300 "${new[@]}"
check "each line is counted" equal 300 "$(report '.stages.training | .device + .host')"
cp stock/out_checkpoint base
base=(--continue_from "$scratch/base")
mv stock whole

# resumes FIRST SECOND: whether a run that changes builds halfway ends as stock's does.
resumes() {
  local options=(--traineddata "$english" --train_listfile training --model_output "$1" "${new[@]}")
  "${!1%/*}/lstmtraining" "${options[@]}" --max_iterations 100 2>/dev/null &&
    "${!2%/*}/lstmtraining" "${options[@]}" --max_iterations 300 2>resumed &&
    grep -q "restored trainer" resumed && cp "$1_checkpoint" "$1-$2"
}
OMP_THREAD_LIMIT=1 resumes TEST_STOCK TEST_STOCK && rm TEST_STOCK_*
OMP_THREAD_LIMIT=1 check "ours resumes from stock's checkpoint" resumes TEST_STOCK TEST_PATCHED
OMP_THREAD_LIMIT=1 check "stock resumes from ours" resumes TEST_PATCHED TEST_STOCK
check "both end alike" eval 'cmp TEST_STOCK-TEST_{STOCK,PATCHED} && cmp TEST_STOCK-TEST_STOCK TEST_PATCHED-TEST_STOCK'

for option in --convert_to_int=false --convert_to_int; do
  stock lstmtraining --stop_training "$option" "${base[@]}" --traineddata "$english" --model_output model
  patched lstmtraining --stop_training "$option" "${base[@]}" --traineddata "$english" --model_output model
  check "the finished model, $option" eval 'same_results && test -s patched/model'
  [[ -e small.traineddata ]] || cp stock/model small.traineddata
done
"${TEST_STOCK%/*}/combine_tessdata" -e small.traineddata small.lstm >/dev/null 2>&1
small=(--continue_from "$scratch/small.lstm")

check "fine-tuning" trains "$both" 40 "${small[@]}"
if has_language fra; then
  # Stock's first line then goes back through other weights than it went forward.
  lines_left=1 check "another character set" trains "$both" 40 "${small[@]}" \
    --old_traineddata "$scratch/small.traineddata" --traineddata "$TESSDATA_PREFIX/fra.traineddata"
  check "which changes the outputs" stock_said "Code range changed"
fi
check "new top layers" trains "$both" 40 "${small[@]}" --append_index 4 --net_spec '[Lfx17 O1c1]'
check "plain momentum and one rate" trains "$both" 40 "${new[@]}" --net_mode 0
check "files in order, and turned lines" trains "$both" 40 "${new[@]}" --sequential_training --randomly_rotate
check "too little memory for the images" trains "$both" 40 "${new[@]}" --max_image_MB 0
check "messages about each line" trains "$both" 10 "${base[@]}" --debug_interval -1
TESSERACT_THREADS=1 check "one thread" trains "$both" 20 "${new[@]}"

iterations=12
! slow || iterations=300
check "tesstrain's network" trains "$both" $iterations \
  --net_spec '[1,36,0,1 Ct3,3,16 Mp3,3 Lfys48 Lfx96 Lrx96 Lfx192 O1c1]'
if [[ -f $TEST_CORPUS/models/fra_best.traineddata ]]; then
  "${TEST_STOCK%/*}/combine_tessdata" -e "$TEST_CORPUS/models/fra_best.traineddata" fra.lstm >/dev/null 2>&1
  check "fra_best" trains "$both" $iterations --continue_from "$scratch/fra.lstm" \
    --traineddata "$TEST_CORPUS/models/fra_best.traineddata"
fi

odd_lines
list training grey odd
check "lines that are refused, or tried inverted" trains "$both" 40 "${base[@]}"
for message in "too large to learn" "too small to scale" "Encoding of string failed" "CTC targets failed"; do
  check "stock says: $message" stock_said "$message"
done

# left_to_tesseract REASON OPTION...
left_to_tesseract() {
  local options=(--traineddata "$english" --train_listfile "$scratch/training" --model_output out
    --max_iterations 10 "${@:2}")
  stock lstmtraining "${options[@]}"
  TESSERACT_OPENCL_LOG=info patched lstmtraining "${options[@]}"
  grep -q "^tesseract-opencl: training runs on the processor: .*$1" patched/stderr || { cat patched/stderr && return 1; }
  sed -i '/^tesseract-opencl: /d' patched/stderr
  same_results && equal "0 10 none" \
    "$(report '.stages | "\(.training.device) \(.training.host) \(.network.native)"')"
}
list training grey
check "other layers stay with Tesseract" left_to_tesseract "no kernel" --net_spec '[1,12,0,1 Mp3,3 Lfys8 Lbx8 O1c1]'
check "so does a rate of 0" left_to_tesseract "out of range" "${new[@]}" --learning_rate 0
TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=off TESSERACT_OPENCL_STRICT='' \
  check "and all, if asked" left_to_tesseract "" "${new[@]}"

through_the_server() {
  local status server
  "$TEST_TOOL" serve --device "${TEST_DEVICE:-1}" "$scratch/socket" 2>served &
  server=$!
  eventually grep -q . served && TESSERACT_OPENCL_SERVER=$scratch/socket trains device 40 "${new[@]}"
  status=$?
  kill $server
  return $status
}

if "$TEST_TOOL" serve --help | grep -q socket; then
  check "through a shared server" through_the_server
fi

if [[ -f $TEST_FAULT_LAYER ]]; then
  list training grey colour binary
  rm -rf stock && mv whole stock
  options=(--traineddata "$english" --train_listfile "$scratch/training" --model_output out
    --max_iterations 300 "${new[@]}")
  OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=lost call=clEnqueueNDRangeKernel use=2500" \
    TESSERACT_OPENCL_STRICT='' patched lstmtraining "${options[@]}"
  check "a device that is lost halfway" same_results
  check "had a share" equal true "$(report '.stages.training | .device > 10 and .host > 10')"
fi
