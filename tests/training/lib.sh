# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the tests of the training tools share.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need TEST_MODULE
[[ -x ${TEST_PATCHED%/*}/lstmtraining ]] || skip "needs the patched lstmtraining"
[[ -x ${TEST_STOCK%/*}/lstmtraining ]] || skip "needs stock's training tools"
! has_double_precision || skip "needs single precision"

english=$TESSDATA_PREFIX/eng.traineddata
# shellcheck disable=SC2034 # The tests read it.
small_network='[1,12,0,1 Ct3,3,8 Mp2,3 Lfys12 Lrx24 Lfx20 O1c1]'

# lines NAME IMAGE [OPTION...]: writes NAME.lstmf, with stock's reading as the truth.
lines() {
  cp "$2" "$1.${2##*.}"
  OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$1.${2##*.}" "$1" "${@:3}" lstmbox 2>/dev/null
  OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$1.${2##*.}" "$1" "${@:3}" lstm.train 2>/dev/null
}

# list FILE NAME...
list() {
  printf '%s.lstmf\n' "${@:2}" | sed "s|^|$scratch/|" >"$1"
}

# stock PROGRAM ARGUMENT..., and patched: as run_stock and run_patched, for one of the tools.
stock() {
  TEST_STOCK=${TEST_STOCK%/*}/$1 run_stock "${@:2}"
}

patched() {
  TEST_PATCHED=${TEST_PATCHED%/*}/$1 run_patched "${@:2}"
}

# Whether all the lines of the last run were done there: on the device, but for $lines_left, or in the
# native back end.
ran() {
  if [[ $1 == device ]]; then
    equal "true ${lines_left-0}" "$(report ".stages.$2 | \"\\(.device > 0) \\(.host)\"")"
  else
    equal "0 true true" "$(report "\"\\(.stages.$2.device) \\(.stages.$2.host > 0) \\(.stages.network.native != \"none\")\"")"
  fi
}

# alike PLACES STAGE PROGRAM ARGUMENT...: whether the files, messages and status are stock's in
# each place of the list.
alike() {
  local place
  stock "${@:3}"
  equal 0 "$(<stock/status)" || { cat stock/stderr && return 1; }
  for place in $1; do
    if [[ $place == device ]]; then
      patched "${@:3}"
    else
      TESSERACT_OPENCL_DEVICE=off patched "${@:3}"
    fi
    same_results && ran "$place" "$2" || return
  done
}

# trains PLACES ITERATIONS OPTION...: on the lines in the file "training".
trains() {
  alike "$1" training lstmtraining --traineddata "$english" --train_listfile "$scratch/training" \
    --model_output out --max_iterations "$2" "${@:3}" && test -s stock/out_checkpoint
}

both=device
[[ -z $(instruction_sets) ]] || both+=" native"

# Bytes as Tesseract serializes them.
number() {
  printf '%b' "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16 & 255)) 0)"
}

# unboxed IMAGE TRUTH: a line of an .lstmf file, without boxes, which `tesseract` never writes.
unboxed() {
  printf '\1' && number 0 && number 0 && number "$(wc -c <"$1")" && cat "$1"
  number 0 && number "$(printf %s "$2" | wc -c)" && printf %s "$2" && number 0 && number 0 && printf '\0'
}

odd_lines() {
  local line
  line=$(page 8 1 4 pnm)
  { head -n 4 "$line" && tail -n +5 "$line" | LC_ALL=C tr '\000-\377' "$(printf '\\%03o' {255..0})"; } >inverted.pnm
  {
    number 8
    unboxed "$line" "Some words"
    unboxed inverted.pnm "Other words"
    unboxed "$(flat 3000 20 200)" "wide"
    unboxed "$(flat 2 60 200)" "narrow"
    unboxed "$(flat 1 12 200)" "thin"
    unboxed "$line" "漢字"
    unboxed "$(flat 40 40 100)" "more letters than there are steps for"
    unboxed "$(flat 300 30 377)" "blank"
  } >odd.lstmf
}
