# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Stock's training programs, which use the library's private classes, run on the patched library.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK TESSDATA_PREFIX
tools=${TEST_STOCK%/*}
[[ -x $tools/lstmtraining ]] || skip "stock was built without its training programs"
model=$TESSDATA_PREFIX/eng.traineddata
export OMP_THREAD_LIMIT=1 TESSERACT_OPENCL_DEVICE=off

# same_on_both PROGRAM ARGUMENT...
same_on_both() {
  capture stock "$tools/$1" "${@:2}"
  LD_LIBRARY_PATH=$TEST_PREFIX/lib capture patched "$tools/$1" "${@:2}"
  equal 0 "$(<stock/status)" && same_results
}

check "they load the patched library" \
  grep -q "$TEST_PREFIX/lib/libtess" <(LD_LIBRARY_PATH=$TEST_PREFIX/lib ldd "$tools/lstmeval")

cp "$(page 8 2 1 png)" lines.png
"$TEST_STOCK" lines.png lines lstmbox 2>/dev/null
check "tesseract makes training data" same_on_both tesseract "$scratch/lines.png" lines lstm.train
cp stock/lines.lstmf . && echo "$scratch/lines.lstmf" >list

check "combine_tessdata -l" same_on_both combine_tessdata -l "$model"
check "lstmeval" same_on_both lstmeval --model "$model" --eval_listfile "$scratch/list"
check "lstmtraining" same_on_both lstmtraining --traineddata "$model" --train_listfile "$scratch/list" \
  --net_spec '[1,36,0,1 Ct3,3,16 Mp3,3 Lfys16 Lfx16 O1c1]' --model_output own --max_iterations 20
check "it wrote a checkpoint" test -s patched/own_checkpoint
