# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `tesseract-opencl train --lines-per-step`

# shellcheck source=tests/training/command_lib.sh
. "$TEST_SOURCE/tests/training/command_lib.sh"
[[ -n $(instruction_sets) ]] || skip "needs the native back end"

differs() { test -s "$1" -a -s "$2" && ! cmp -s "$1" "$2"; }

# repeats KEPT MODEL: with our own trainer.
repeats() {
  TEST_STOCK=$TEST_PATCHED stock_repeats "$@"
}

draw truth {1..12}
TESSERACT_THREADS=4 check "one line a step" anew 0 truth one/new 250 --keep one/kept
check "is not worth a hint for so few" test -z "$(grep -e --lines-per-step err)"
TESSERACT_THREADS=3 TESSERACT_OPENCL_LINES_PER_STEP=1 \
  check "steps of one line give stock's bytes" repeats one/kept one/new.traineddata
check "and are steps" equal 3 "$(grep -c '^Taking 1 lines a step' err)"

TESSERACT_THREADS=1 check "seven lines a step" anew 0 truth seven/new 250 --lines-per-step 7 --keep seven/kept
TESSERACT_THREADS=3 check "give the same bytes on three threads, in one run" repeats seven/kept seven/new.traineddata
for set in $(instruction_sets); do
  TESSERACT_OPENCL_NATIVE=$set check "and with $set" repeats seven/kept seven/new.traineddata
done
sed -i 's/TESSERACT_OPENCL_LINES_PER_STEP=7//' seven/kept/train.sh
PATH=$programs:$PATH sh seven/kept/train.sh 2>err
check "but others than one line at that rate" differs seven/kept/again.traineddata seven/new.traineddata

check "a kill" killed_before 200 anew 137 truth killed/new 250 --lines-per-step 7
TESSERACT_OPENCL_DEVICE=1 check "the same command, with a device named" anew 0 truth killed/new 250 --lines-per-step 7
check "goes on" says "Going on after 100 lines"
check "to the same bytes" cmp {seven,killed}/new.traineddata

sed -i 's/$/ Ŋ/' truth/*.gt.txt
check "it fine-tunes with an added character" \
  ends 0 truth --from seven/new.traineddata -o tuned/new.traineddata --iterations 230 --lines-per-step 16 --keep tuned/kept
check "as one run does" repeats tuned/kept tuned/new.traineddata

mkdir same
for name in a b c; do
  cp truth/1.png "same/$name.png" && cp truth/1.gt.txt "same/$name.gt.txt"
done
check "it trains" anew 0 same learnt/new 2000 --lines-per-step 4
check "and learns" holds '.error_after < 20'

programs=${TEST_STOCK%/*} check "stock's trainer is refused" anew 1 truth no 100 --lines-per-step 7
check "for that cause" says "needs the patched lstmtraining"
tiny='[1,32,0,1 Ct3,3,4 Mp4,2 Lfys8 Lbx8 O1c1]' \
  check "so is a network that the module leaves" anew 1 truth no 100 --lines-per-step 7
TESSERACT_THREADS=4 check "a long training" killed_before 100 anew 137 truth long 5000
check "gets a hint" says "--lines-per-step 4"
