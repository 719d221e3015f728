# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# How files share the cores, and what the job shows meanwhile.

. "$TEST_SOURCE/tests/batch/lib.sh"

threads_of() { awk -v name="$1" '$1 == name { print $2 }' calls; }

# Each worker waits until that many have started, so fewer at once would end in the timeout.
meet() {
  echo "until ((\$(wc -l <'$scratch/calls') >= $1)); do sleep 0.02; done" >hook
}

copies pages {1..3}.png
meet 3
check "--jobs 3 reads three files at once" ends 0 pages -o out --jobs 3 --timeout 60
cores=$(nproc)
if ((cores > 1)); then
  meet 2
  check "so does nothing set, with several cores" ends 0 pages -o unset --timeout 60
fi
echo "mkdir '$scratch/busy' || exit 9; sleep 0.05; rmdir '$scratch/busy'" >hook
check "--jobs 1 reads one at a time" ends 0 pages -o one --jobs 1
rm hook

copies mixed {1..7}.png
tiff mixed/0.tif 8
check "a long document among short ones" ends 0 mixed -o mixed --jobs 4
check "gets a thread for each core" equal 4 "$(threads_of 0.tif)"
check "while the first short ones get one" test "$(grep -c 'png 1' calls)" -ge 4

if [[ -f $TEST_CORPUS/models/eng_combined.traineddata.xz ]]; then
  mkdir models books
  xz -dc "$TEST_CORPUS/models/eng_combined.traineddata.xz" >models/eng.traineddata
  tiff books/a.tif 2 && cp books/a.tif books/b.tif
  meet 2
  check "the legacy engine, which keeps pages in order, reads documents side by side" \
    ends 0 books -o books --jobs 2 --tessdata-dir models --oem 0 --timeout 60
fi

# The last file waits until the progress has been seen.
echo "[[ \$1 != */3.png ]] || until grep -q 'pages/s, .* left' '$scratch/seen'; do sleep 0.05; done" >hook
if command -v script >/dev/null; then
  TERM=xterm script -qefc "$(printf '%q ' "${command[@]}" pages -o bar --timeout 60)" /dev/null >seen </dev/null
  check "a terminal gets a bar" grep -qE $'\r''\[#+-+\] +[0-9]+% [0-2]/3 files, [12] pages?, [0-9.]+ pages/s, [0-9:]+ left' seen
  check "which gives way to the summary" grep -qE $' \r3 files read' seen
fi
"${command[@]}" pages -o lines --timeout 60 >printed 2>seen
check "a log gets a line" grep -qE '^ *[0-9]+% [0-2]/3 files, .* left$' seen
check "and no bar, and nothing is on standard output" equal "" "$(grep $'[\r#]' seen; cat printed)"
