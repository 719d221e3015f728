# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Some job reaches each shortcut of the register, and there it has the results of Tesseract's own code.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

# watched FILE WATCH WITHOUT ARGUMENT...: runs the job, and moves the register's lines to the file.
watched() {
  TESSERACT_OPENCL_WATCH=$2 TESSERACT_OPENCL_WITHOUT=$3 run_patched "${@:4}"
  sed -n 's/^tesseract-opencl: {/{/p' patched/stderr >"$1"
  sed -i '/^tesseract-opencl: {/d' patched/stderr
}

# same_without NAME ARGUMENT...: the directory `stock` has what the job gave with all shortcuts.
same_without() {
  watched own "$1" "$1" "${@:2}"
  equal "$(jq -c --arg name "$1" 'select(.name == $name) | [false, 0, .calls, .results]' ours)" \
    "$(jq -c '[.on, .uses, .calls, .results]' own)" && same_results
}

# compare ARGUMENT...: for each shortcut that this job is the first to reach.
compare() {
  local name
  watched ours all "" "$@"
  check "${TEST_PATCHED##*/} ${*##*/}" equal 0 "$(<patched/status)"
  rm -rf stock && mv patched stock
  # The page threads stand in for no single function.
  for name in $(jq -r 'select(.uses > 0 and (.calls > 0 or (.name | test("^pages/")))).name' ours |
    grep -vxFf compared); do
    echo "$name" >>compared
    check "$name" same_without "$name" "$@"
  done
}

# again NAME: the next job reaches another part of that shortcut.
again() {
  sed -i "\|^$1\$|d" compared
}

: >compared
colour=$(page 32 3 2 png table)
line=$(page 8 1 1 png)

watched all all all "$colour" out tsv hocr
run_stock "$colour" out tsv hocr
check "with no shortcut, the output is stock's" same_results
check "and none is used" equal 0 "$(jq -s 'map(.uses) | add' all)"
check "each phase is timed" equal "" "$(jq 'select((.name | test("^phase/")) and .microseconds == 0)' all)"
watched some " Hooks/Beam,host/path-walk phase" hooks,host/nothing "$line" out
check "the variables take names and parts" equal "host/path-walk true,hooks/beam false,phase/decoding true" \
  "$(jq -r '"\(.name) \(.on)"' some | head -n 3 | paste -sd,)"
check "an unknown one is named" grep -q "WITHOUT: .* 'host/nothing'" patched/stderr
check "the series has each name that its code uses" equal "" "$(
  grep -rhoP 'TESSOCL_SHORTCUT\("\K[^"]+' "$TEST_SOURCE/patches" | sort -u | while read -r name; do
    grep -qs '^Gain: ' "$TEST_SOURCE/patches/$name.patch" || grep -qF "\"$name\"" all || echo "$name"
  done
)"

unreachable=()
export TESSERACT_OPENCL_DEVICE=off
compare "$colour" out tsv hocr
TESSERACT_OPENCL_NATIVE=off compare "$line" out tsv
TEST_PATCHED=$TEST_BUILD/tests/e2e/hard_layouts compare 1 5
# So many that the first thread cannot read them all while the others start.
for _ in {1..150}; do echo "$line"; done >list
TESSERACT_THREADS=3 compare "$scratch/list" out tsv
TESSERACT_THREADS=2 compare "$(page 8 1 1 tif)" out tsv pdf

if has_language osd && ! grep -qs '^#define DISABLED_LEGACY' "$TEST_TREE_BUILD/include/config_auto.h"; then
  compare "$(page 8 6 1 png)" out --psm 0
  compare "$line" out -l osd --oem 0 tsv
  # Only a model with a table of shapes has the limit.
  if xz --decompress 2>/dev/null <"$TEST_CORPUS/models/eng_combined.traineddata.xz" >both.traineddata; then
    again host/path-walk
    TESSDATA_PREFIX=$scratch compare "$line" out -l both --oem 0 \
      -c language_model_viterbi_list_max_num_prunable=1
  else
    unreachable+=(host/match-limit hooks/ambiguities)
  fi
else
  unreachable+=(host/{pruner-candidates,path-walk,match-limit,osd-once,defer-ambigs} hooks/{classifier,ambiguities})
fi
! has_double_precision || unreachable+=(hooks/training)
[[ -n $(instruction_sets) ]] || unreachable+=(hooks/{training,evaluation,classifier})

if [[ -x ${TEST_PATCHED%/*}/lstmtraining ]]; then
  cp "$line" line.png
  for config in lstmbox lstm.train; do
    "$TEST_PATCHED" line.png line $config 2>/dev/null
  done
  echo "$scratch/line.lstmf" >samples
  english=$TESSDATA_PREFIX/eng.traineddata
  TEST_PATCHED=${TEST_PATCHED%/*}/lstmtraining compare --traineddata "$english" --model_output out \
    --train_listfile "$scratch/samples" --max_iterations 5 --net_spec '[1,12,0,1 Ct3,3,8 Mp2,3 Lfys12 Lfx20 O1c1]'
  TESSERACT_THREADS=2 TEST_PATCHED=${TEST_PATCHED%/*}/lstmeval compare --model "$english" \
    --eval_listfile "$scratch/samples"
else
  unreachable+=(host/{ctc-logs,file-writes} hooks/{training,evaluation})
fi

unset TESSERACT_OPENCL_DEVICE
again hooks/threshold
compare "$colour" out tsv
again hooks/threshold
compare "$colour" out -c thresholding_method=2 tsv
head -n 8 list >short
TESSERACT_THREADS=1 compare "$scratch/short" out tsv
TEST_PATCHED=$TEST_BUILD/tests/e2e/api_caller compare buffers "$colour"

((${#unreachable[@]} == 0)) || echo "skipped: this build or machine cannot reach ${unreachable[*]}"
check "every shortcut was reached" equal "" \
  "$(jq -r .name all | grep -v '^phase/' | grep -vxFf <(cat compared && printf '%s\n' "${unreachable[@]}"))"
