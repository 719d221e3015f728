# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the tests of `tesseract-opencl train` share.

# shellcheck source=tests/training/lib.sh
. "$TEST_SOURCE/tests/training/lib.sh"
need TEST_TOOL
need_program jq
[[ $TEST_HAVE_ICU == yes ]] || skip "needs ICU"

export TMPDIR=$scratch/tmp TESSERACT_OPENCL_DEVICE=off OMP_THREAD_LIMIT=1
mkdir "$TMPDIR"
tiny='[1,32,0,1 Ct3,3,4 Mp4,2 Lfys8 Lfx16 O1c###]'
programs=${TEST_PATCHED%/*}

# draw FOLDER SEED...
draw() {
  local seed
  mkdir -p "$1"
  for seed in "${@:2}"; do
    "$TEST_TOOL" sample "$1/$seed.png" --seed "$seed" --lines 1 --width 400 --text >"$1/$seed.gt.txt"
  done
}

# ends STATUS ARGUMENT...: runs the command, with its output in the files `json` and `err`.
ends() {
  "$TEST_TOOL" train --tesseract "$programs/tesseract" --json "${@:2}" >json 2>err
  equal "$1" "$?" || { cat err && return 1; }
}

# anew STATUS TRUTH NAME ITERATIONS [OPTION...]: from nothing, into NAME.traineddata.
anew() {
  ends "$1" "$2" --net-spec "$tiny" -o "$3.traineddata" --iterations "${@:4}"
}

says() {
  grep -qF -- "$1" err || { cat err && return 1; }
}

holds() {
  jq -e "$1" json >/dev/null || { cat json && return 1; }
}

# stock_repeats KEPT MODEL
stock_repeats() {
  PATH=${TEST_STOCK%/*}:$PATH sh "$1/train.sh" 2>err || { cat err && return 1; }
  cmp "$1/again.traineddata" "$2"
}

# with_prelude COMMAND...: each run of `lstmtraining` begins with the script on standard input.
with_prelude() {
  mkdir -p deadly && ln -sf "$programs"/{tesseract,lstmeval} deadly
  cat >deadly/lstmtraining <<END
#!/bin/bash
$(cat)
exec "$programs/lstmtraining" "\$@"
END
  chmod +x deadly/lstmtraining
  programs=$scratch/deadly "$@"
} 2>/dev/null

# killed_before ITERATIONS COMMAND...: the tool is killed as it sets out for that many lines.
# Until then it starts the trainer anew at each pause, as it must with stock's.
killed_before() {
  with_prelude "${@:2}" <<END
[[ " \$* " != *" --max_iterations $1 "* ]] || kill -KILL \$PPID
unset TESSERACT_OPENCL_RESIDENT
END
}

# killed_at_test N COMMAND...: the tool is killed at its Nth test, while its trainer has gone ahead.
# The file `trainers` gets the number of each trainer's process.
killed_at_test() {
  : >tests
  with_prelude "${@:2}" <<END
if [[ " \$* " != *" --stop_training"* ]]; then
  echo \$\$ >>"$PWD/trainers"
elif echo >>"$PWD/tests" && ((\$(wc -l <"$PWD/tests") == $1)); then
  kill -KILL \$PPID && exit
fi
END
}
