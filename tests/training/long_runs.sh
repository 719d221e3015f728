# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What `lstmtraining` does only after thousands of lines: evaluations, and the sub-trainer.

# shellcheck source=tests/training/lib.sh
. "$TEST_SOURCE/tests/training/lib.sh"
need_device
place=${both##* }

# words NAME TRUTH...: a short line for each. All images are the same.
words() {
  local truth
  {
    number $(($# - 1))
    for truth in "${@:2}"; do
      unboxed "$(flat 12 12 100)" "$truth"
    done
  } >"$1.lstmf"
}

tiny=(--net_spec '[1,12,0,1 Ct3,3,4 Mp3,3 Lfys6 Lfx8 O1c1]' --learning_rate 0.02 --target_error_rate -1)
words few a a b c d
words many {a..z}
list training few
list evaluation few many
check "lines that can partly be learnt" trains "$place" 3000 "${tiny[@]}"
cp stock/out_checkpoint start
list training many

# continues ITERATIONS OPTION...: on lines that can't, so that the error stays above its best.
continues() {
  local side
  for side in stock patched; do
    cp start out_checkpoint
    TESSERACT_OPENCL_DEVICE=$([[ $place == device ]] && echo "${TEST_DEVICE:-1}" || echo off) \
      "$side" lstmtraining --traineddata "$english" --train_listfile "$scratch/training" \
      --model_output "$scratch/out" --max_iterations "$1" "${tiny[@]}" "${@:2}"
    "${TEST_STOCK%/*}/lstmtraining" --stop_training --continue_from out_checkpoint \
      --traineddata "$english" --model_output "$side/model" 2>/dev/null
    mv out_* "$side"
    # An evaluation prints these when it likes.
    sed -i '/^Warning: LSTMTrainer deserialized/d; /^Loaded .* lines/d' "$side/stderr"
  done
  cmp {stock,patched}/model && ran "$place" training
}

check "with evaluations, the weights are stock's" continues 5500 --eval_listfile "$scratch/evaluation"
check "they ran, and none was skipped" eval 'grep -q "BCER eval=" patched/stderr && ! grep incomplete patched/stderr'
check "their lines are counted" equal true "$(report '.stages.network | .device + .host > 0')"
if grep -q "Previous test incomplete" stock/stderr; then
  echo "skipped: the rest of that run, in which stock's evaluations fell behind"
else
  check "and so is all the rest" same_results
fi

if slow; then
  check "a run that stalls" eval 'continues 15000 && same_results'
  check "tries other rates" stock_said "Reduced learning rate on layers"
  check "in a sub-trainer" stock_said "UpdateSubtrainer:"
fi
