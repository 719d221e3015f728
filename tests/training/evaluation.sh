# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `lstmeval` against stock, and `bench` on the training tools.

# shellcheck source=tests/training/lib.sh
. "$TEST_SOURCE/tests/training/lib.sh"
need_device

# evaluates MODEL OPTION...: the lines in the file "evaluation".
evaluates() {
  alike "$both" network lstmeval --model "$1" --eval_listfile "$scratch/evaluation" --verbosity 2 "${@:2}"
}

lines grey "$(page 8 4 1 png)"
lines colour "$(page 32 2 2 png)"
lines mixed "$(negative 8 4 6)" --psm 6
list evaluation grey colour mixed grey
for threads in 1 3; do
  TESSERACT_THREADS=$threads check "an integer model, $threads threads" evaluates "$english"
  check "each line is counted" equal 16 "$(report '.stages.network | .device + .host')"
done

list training grey
trains "" 200 --net_spec "$small_network" --learning_rate 0.01
cp stock/out_checkpoint checkpoint
check "a checkpoint" evaluates "$scratch/checkpoint" --traineddata "$english"
if [[ -f $TEST_CORPUS/models/fra_best.traineddata ]]; then
  list evaluation colour
  check "fra_best" evaluates "$TEST_CORPUS/models/fra_best.traineddata"
fi

# As tesstrain has them: a file for each line, and more of them than a batch.
lines one "$(page 8 1 4 png)" --psm 13
lines two "$(page 8 1 5 png)" --psm 13
# shellcheck disable=SC2046 # It is a list.
list evaluation $(for _ in {1..70}; do echo one two two; done)
check "many files" evaluates "$scratch/checkpoint" --traineddata "$english"
TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=off TESSERACT_THREADS=2 \
  patched lstmeval --model "$scratch/checkpoint" --traineddata "$english" --eval_listfile "$scratch/evaluation" --verbosity 2
check "and in Tesseract's own code on two threads" same_results

odd_lines
list evaluation odd missing grey
check "odd lines and a missing file" evaluates "$english"

"${TEST_STOCK%/*}/lstmtraining" --stop_training --continue_from checkpoint --traineddata "$english" \
  --model_output small.traineddata 2>/dev/null
bench=("$TEST_TOOL" bench --json --cores 1 --device "${TEST_DEVICE:-1}" --model small.traineddata --iterations 7)
"${bench[@]}" --stock "$TEST_STOCK" --tesseract "$TEST_PATCHED" grey.lstmf \
  --mode training,training-no-device,evaluation,evaluation-no-device >results
check "bench" equal '[[7,7,true],[7,0,true],[4,4,true],[4,0,true]]' \
  "$(jq -c '[.training[] | [.lines, .device_lines, .same]]' results)"

# refuses MESSAGE OPTION...
refuses() {
  ! "${bench[@]}" --mode evaluation-no-device "${@:2}" 2>messages && grep -q "$1" messages
}
check "it refuses a patched baseline" refuses "give an unpatched" --{stock,tesseract}="$TEST_PATCHED" grey.lstmf
check "and stock for ours" refuses "do not load the module" --{stock,tesseract}="$TEST_STOCK" grey.lstmf
check "and images" refuses "lstmf files" --stock "$TEST_STOCK" grey.png
