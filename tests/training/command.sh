# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `tesseract-opencl train`: its models against stock's, its state, and what it replaces.

# shellcheck source=tests/training/command_lib.sh
. "$TEST_SOURCE/tests/training/command_lib.sh"
tools=${TEST_STOCK%/*}

draw truth {1..12}
TESSERACT_OPENCL_REPORT=$PWD/report check "it trains from nothing" anew 0 truth out/new 350 --keep kept
check "in one process" equal 350 "$(jq '.stages.training.host // empty' report)"
check "stock's tools give the same bytes in one run" stock_repeats kept out/new.traineddata
check "the JSON has the counts and the curve" holds '
  .training_lines + .held_back_lines == 12 and .iterations == 350 and .error_before == 100 and
  [.curve[].iterations] == [0, 100, 200, 300, 350] and .curve[-1].held_back_error == .error_after'
check "and the worst lines in order" holds '[.worst[].error] | length == 10 and . == (sort | reverse)'
check "the chart has both curves" equal 2 "$(grep -c '<polyline' out/new.svg)"
check "stock reads with the model" "$TEST_STOCK" truth/1.png read --tessdata-dir out -l new --psm 13
check "no temporary file stays" equal "" "$(ls -A "$TMPDIR")"
cp json whole.json

check "a kill" killed_before 300 anew 137 truth killed/new 350
check "leaves no model" test ! -e killed/new.traineddata
check "the same command" anew 0 truth killed/new 350
check "goes on" says "Going on after 200 lines"
check "to the same bytes" cmp {out,killed}/new.traineddata
check "and the same curve" cmp {out,killed}/new.svg
check "fewer lines start anew" anew 0 truth killed/new 150
check "and more go on from the last pause" anew 0 truth killed/new 350
check "with no trace of that end" cmp {out,killed}/new.traineddata

check "a kill with a trainer that stays between pauses" killed_at_test 2 anew 137 truth resident/new 350
check "of which there was one" equal 1 "$(wc -l <trainers)"
check "ends that too" eventually has_ended "$(<trainers)"
check "the same command" anew 0 truth resident/new 350
check "goes on from the last test" says "Going on after 100 lines"
check "to the same bytes" cmp {out,resident}/new.traineddata

state=$(echo killed/.tesseract-opencl/train-*)
check "the state names its format" equal "tesseract-opencl train 1" "$(head -n 1 "$state")"
sed -i '1s/1$/2/' "$state"
check "a later format is refused" anew 2 truth killed/new 350
check "by name" says "a later release"
sed -i '1s/2$/1/; 2s/100/101/' "$state"
check "a damaged state" anew 0 truth killed/new 350
check "is not used" cmp {out,killed}/new.svg

echo mine >out/mine.traineddata
check "another file is not replaced" anew 2 truth out/mine 1
check "which is said before training" says "train has no record of writing it"
check "but with --overwrite" anew 0 truth out/mine 1 --overwrite
echo more >>out/mine.traineddata
check "nor is an edited model" anew 2 truth out/mine 1
check "but with --force" anew 0 truth out/mine 1 --force
cp -r truth other
check "nor that of other lines" anew 2 other out/mine 1
check "nor ever the base" ends 2 truth --from out/mine.traineddata -o out/mine.traineddata --overwrite
chmod go-r other/3.gt.txt
check "a private line" anew 0 other private/new 100 --keep private/kept
check "makes all that holds it private" equal "" \
  "$(find private -type f -perm /044 ! -name 'journal-*' ! -name lock)"

check "an integer model is refused" ends 2 truth --from "$english" -o no.traineddata
check "with where to get another" says tessdata_best
head -c 5000 out/new.traineddata >cut.traineddata
for base in cut.traineddata truth/1.png absent; do
  check "so is $base" ends 2 truth --from "$base" -o no.traineddata
done
check "a call needs a base or a network" ends 2 truth -o no.traineddata
check "a wrong network fails" ends 1 truth --net-spec '[1,32,0,1 Nonsense]' -o no.traineddata

# A float model with Debian's characters and word lists.
mkdir base && echo kept/train-1.lstmf >base/list
"$tools/lstmtraining" --traineddata "$english" --net_spec "${tiny/\#\#\#/1}" --model_output base/raw \
  --train_listfile base/list --max_iterations 1 2>/dev/null
"$tools/lstmtraining" --traineddata "$english" --stop_training --continue_from base/raw_checkpoint \
  --model_output base/base.traineddata 2>/dev/null
sed -i 's/$/ Ŋŋ/' other/*.gt.txt
check "it fine-tunes" ends 0 other --from base/base.traineddata -o tuned/new.traineddata \
  --iterations 120 --integer --keep tuned/kept
check "with added characters" holds '.added == ["Ŋ", "ŋ"]'
check "as stock's tools do" stock_repeats tuned/kept tuned/new.traineddata
check "into an integer model" grep -q 'int_mode=1' <("$tools/combine_tessdata" -l tuned/new.traineddata 2>&1)
"$tools/combine_tessdata" -u base/base.traineddata base/old. >/dev/null 2>&1
"$tools/combine_tessdata" -u tuned/new.traineddata base/new. >/dev/null 2>&1
words() {
  "$tools/dawg2wordlist" "base/$1.lstm-unicharset" "base/$1.lstm-punc-dawg" /dev/stdout 2>/dev/null
}
check "the word lists stay" cmp base/{old,new}.lstm-word-dawg
check "and mean the same" equal "$(words old)" "$(words new | grep . || echo none)"
check "a new letter knows its case" grep -qE '^ŋ 3 [0-9,]+ Latin 112 0 113 ŋ$' base/new.lstm-unicharset
check "both Tesseracts read alike with it" same_as_stock "$scratch/truth/1.png" - \
  --tessdata-dir "$scratch/tuned" -l new --psm 13 -c tessedit_create_tsv=1
check "and succeed" equal 0 "$(<patched/status)"

# Copies of one line, which so small a network learns.
mkdir same
for name in a b c; do
  cp truth/1.png "same/$name.png" && cp truth/1.gt.txt "same/$name.gt.txt"
done
check "without --iterations it ends" ends 0 same --net-spec "$tiny" -o auto/new.traineddata --keep auto/kept
check "when the error has stopped falling" holds '.error_after == 0 and .worst == [] and
  (.curve[-1].iterations - ([.curve[] | select(.held_back_error == 0)][0].iterations) >= 1000)'
check "and that model is stock's too" stock_repeats auto/kept auto/new.traineddata
check "which reads the line" equal "$(<same/a.gt.txt)" \
  "$("$TEST_STOCK" same/a.png - --tessdata-dir auto -l new --psm 13 2>/dev/null)"
