# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `tesseract-opencl train --lines-per-step`

# shellcheck source=tests/training/command_lib.sh
. "$TEST_SOURCE/tests/training/command_lib.sh"
[[ -n $(instruction_sets) ]] || skip "needs the native back end"

differs() { test -s "$1" -a -s "$2" && ! cmp -s "$1" "$2"; }

step_sizes() { sed -n 's/^Taking \([0-9]*\) lines a step/\1/p' err | xargs; }

# repeats KEPT MODEL: with our own trainer.
repeats() {
  TEST_STOCK=$TEST_PATCHED stock_repeats "$@"
}

draw truth {1..12}
TESSERACT_THREADS=4 check "one line a step" anew 0 truth one/new 250
check "is not worth a hint for so few" test -z "$(grep -e --lines-per-step err)"

for copy in a b c d; do
  draw "copies/$copy" 1
done
check "it trains from nothing" anew 0 copies learnt/new 2500 --lines-per-step 4 --keep learnt/kept
check "and learns" holds '.error_after < 20'
check "as one run does" repeats learnt/kept learnt/new.traineddata
check "in steps that grow as the error falls" equal "1 2 4" "$(step_sizes | tr ' ' '\n' | uniq | xargs)"
check "and in rounds from one pause to the next" equal "1 2 3 4 5 6 7 8 10 12 15 18 22 25" \
  "$(sed -n 's|^At iteration [0-9]*/\([0-9]*\)00/.*|\1|p' err | xargs)"

# tunes STATUS NAME OPTION...
tunes() {
  ends "$1" copies --from learnt/new.traineddata -o "$2.traineddata" --iterations 350 --lines-per-step 7 "${@:3}"
}

TESSERACT_THREADS=1 check "seven lines a step" tunes 0 seven/new --keep seven/kept
TESSERACT_THREADS=3 check "give the same bytes on three threads, in one run" repeats seven/kept seven/new.traineddata
check "in whole steps once the error is known" equal "1 7 7 7" "$(step_sizes)"
for set in $(instruction_sets); do
  TESSERACT_OPENCL_NATIVE=$set check "and with $set" repeats seven/kept seven/new.traineddata
done

# on_device FILTER: the same bytes again, with a report of which that holds.
on_device() {
  rm -f report
  TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_REPORT=$PWD/report \
    repeats seven/kept seven/new.traineddata || return
  jq -se ".[0].stages.training | $1" report >/dev/null || { cat report && return 1; }
}

TESSERACT_OPENCL_STRICT=1 check "and on a device" on_device '.device == 350 and .host == 0'
if [[ -f $TEST_FAULT_LAYER ]]; then
  OPENCL_LAYERS=$TEST_FAULT_LAYER TEST_FAULT="fail=lost call=clEnqueueNDRangeKernel use=8000" \
    TESSERACT_OPENCL_STRICT='' check "and one that is lost" on_device '.device > 100 and .host > 10'
fi
sed -i 's/TESSERACT_OPENCL_LINES_PER_STEP=7//' seven/kept/train.sh
PATH=$programs:$PATH sh seven/kept/train.sh 2>err
check "but others than one line at that rate" differs seven/kept/again.traineddata seven/new.traineddata

check "a kill" killed_before 300 tunes 137 killed/new
TESSERACT_OPENCL_DEVICE=1 check "the same command, with a device named" tunes 0 killed/new
check "goes on" says "Going on after 200 lines"
check "to the same bytes" cmp {seven,killed}/new.traineddata

sed -i 's/$/ Ŋ/' copies/a/1.gt.txt
check "it fine-tunes with an added character" tunes 0 tuned/new --keep tuned/kept
check "as one run does" repeats tuned/kept tuned/new.traineddata

programs=${TEST_STOCK%/*} check "stock's trainer is refused" anew 1 truth no 100 --lines-per-step 7
check "for that cause" says "needs the patched lstmtraining"
tiny='[1,32,0,1 Ct3,3,4 Mp4,2 Lfys8 Lbx8 O1c1]' \
  check "so is a network that the module leaves" anew 1 truth no 100 --lines-per-step 7
TESSERACT_THREADS=4 check "a long training" killed_before 100 anew 137 truth long 5000
check "gets a hint" says "--lines-per-step 4"
