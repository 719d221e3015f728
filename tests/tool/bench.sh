# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `bench`: what it runs and compares, with stand-ins; then with the real programs.

# shellcheck source=tests/tool/lib.sh
. "$TEST_SOURCE/tests/tool/lib.sh"
need_device

pages=("it's \$(one).png" 'page "2".png')
tool sample "${pages[0]}" --lines 2 --width 900
tool sample "${pages[1]}" --lines 1 --width 900 --seed 2 --depth 32
tool sample three.tif --lines 1 --width 900 --pages 3
echo "no image" >notes.png
cp "$TEST_SOURCE/tests/tool/fake_tesseract.sh" stock && chmod +x stock && cp stock patched
mkdir temporary
export CALLS=$scratch/calls TMPDIR=$scratch/temporary
fake=(bench --stock ./stock --tesseract ./patched --device 1 --cores 2)

TESSERACT_THREADS=7 TESSERACT_OPENCL_DEVICE=gpu check "bench" tool "${fake[@]}" --json \
  --mode one-thread,No-Device,nothing-set --mode all-cores,parallel,serial "${pages[@]}" \
  --repeat 2 --parallel-repeat 3
check "modes get their variables and share baselines" equal "\
1 patched 1 omp= threads=2 device=1
1 stock 1 omp=1 threads= device=
1 stock 4 omp=1 threads= device=
1 patched 4 omp=1 threads= device=1
1 patched 4 omp=1 threads= device=off
1 patched 4 omp= threads= device=
6 stock 1 omp=1 threads= device=
1 patched 6 omp= threads=2 device=1
6 patched 1 omp=1 threads= device=
4 stock 1 omp=1 threads= device=
4 patched 1 omp=1 threads= device=" "$(uniq -c calls | sed 's/^ *//')"
check "rows have ratios, memory and the reports' sums" holds '.jobs[4].host_lines == 18 and
  all(.jobs[]; .same and .peak_mb > 0 and .ratio == .stock_seconds / .seconds)'
check "the forecast comes first" grep -qE 'expect about [0-9]+ seconds' <(head -n 1 err)
cp out results.json
check "chart draws them" tool chart results.json

tool "${fake[@]}" --json --mode first-run --runs 3 "${pages[0]}"
check "the median run counts" holds '.jobs[0] | .seconds == (.runs | sort)[1]'
check "a table for people" tool "${fake[@]}" --mode parallel "${pages[@]}"
check "all cores get eight pages each" grep -qE '^parallel +16 .* yes ' out

for mode in one-thread all-cores; do
  for fault in text box; do
    FAULT=$fault check "$mode: a different $fault fails" \
      refuses "differ from stock's" "${fake[@]}" --mode $mode --parallel-repeat 1 "${pages[@]}"
  done
done
check "a PDF equals its pages' own" tool "${fake[@]}" --mode pdf --parallel-repeat 2 "${pages[@]}"
FAULT=pdf check "a different one fails" \
  refuses "differ from stock's" "${fake[@]}" --mode pdf --parallel-repeat 1 "${pages[@]}"
both=(--parallel-repeat 1 --mode "one-thread,all-cores" "${pages[@]}")
check "orientation alone" tool "${fake[@]}" --json --psm 0 "${both[@]}"
check "is compared by its own file" holds 'all(.jobs[]; .same and .outputs == ["osd"])'
FAULT=osd tool "${fake[@]}" --json --psm 0 "${both[@]}" >/dev/null
check "which can differ" holds '[.jobs[].same] == [false, false]'
FAULT=extra tool "${fake[@]}" --json "${both[@]}" >/dev/null
check "a further file is a difference" holds '[.jobs[].same] == [false, false]'
HABIT=learn check "an engine that learns is compared on the same list" \
  tool "${fake[@]}" "${both[@]}"
for habit in mute empty; do
  HABIT=$habit check "no pass if both are $habit" \
    refuses "nothing to compare" "${fake[@]}" "${both[@]}"
done
check "no PDF in the mode for it" refuses "no PDF" "${fake[@]}" --psm 0 --mode pdf "${pages[0]}"

fake+=(--mode no-device)
mkdir ours theirs
printf '\0TESSERACT_OPENCL_MODULE\0' >ours/libtesseract.so.5
echo stock >theirs/libtesseract.so.5
rm calls.arguments
LD_LIBRARY_PATH=ours:theirs tool "${fake[@]}" --config digits --psm 6 --oem 1 -l a+b --dpi 70 \
  --tessdata-dir "my models" -c "x=1, 2" --format tsv "${pages[0]}" -- --user-words "w s" quiet
given="[--dpi] [70] [--oem] [1] [--psm] [6] [--tessdata-dir] [my models] [-l] [a+b] [-c] \
[tessedit_create_tsv=1] [-c] [x=1, 2] [--user-words] [w s] [quiet] [digits]"
check "both get the options, and stock no patched library" equal "patched ours:theirs $given
stock theirs $given" "$(sort -u calls.arguments)"
check "one page of many" refuses "leave pages out" "${fake[@]}" -c tessedit_page_number=1 three.tif
FAULT=status check "a failed run shows its messages" \
  refuses "Failed loading language" "${fake[@]}" "${pages[0]}"
FAULT=version check "versions must be equal" refuses "same version" "${fake[@]}" "${pages[0]}"
check "no pages" refuses "give the pages" "${fake[@]}"
check "a missing page" refuses "missing.png: No such file" "${fake[@]}" missing.png
check "a file that is no image" refuses "notes.png: it is neither an image nor a PDF" "${fake[@]}" notes.png
head -c 40 three.tif >cut.tif
check "a TIFF that is cut short" refuses "cut.tif" "${fake[@]}" cut.tif
check "a missing program" \
  refuses "./none" bench --tesseract ./none --mode no-device "${pages[0]}"
check "stock twice" refuses "does not load the module" \
  bench --stock ./stock --tesseract ./stock --mode no-device "${pages[0]}"
check "patched twice" refuses "unpatched" \
  bench --stock ./patched --tesseract ./patched --mode no-device "${pages[0]}"
OCL_ICD_VENDORS=$scratch/no-drivers check "a mode that lacks its device" \
  refuses "needs a device" "${fake[@]}" --mode one-thread "${pages[0]}"
check "no file is left behind" equal "" "$(ls temporary)"
{ FAULT='kill' "$TEST_TOOL" "${fake[@]}" three.tif; } >/dev/null 2>&1
check "bench is killed" equal 137 $?
check "which leaves no copy of a page either" eventually rmdir temporary
mkdir -p temporary

check "shortcuts need a register" \
  refuses "no register" bench --tesseract ./patched --mode shortcuts "${pages[0]}"
if [[ -x $TEST_PATCHED ]]; then
  shortcuts=(bench --tesseract "$TEST_PATCHED" --mode shortcuts "${pages[0]}" --shortcuts)
  check "shortcuts" tool "${shortcuts[@]}" hooks/beam,hooks/classifier --json --runs 2
  check "are counted, timed and compared, if the job reaches them" holds '.shortcuts |
    .[0] == {shortcut: "hooks/classifier", uses: 0} and (.[1] | .uses == 2 and .own_ms > 0 and .ms > 0 and .same)'
  check "an unknown one" refuses "no shortcut 'nothing'" "${shortcuts[@]}" nothing
fi

if slow && [[ -x $TEST_PATCHED ]]; then
  check "stages" tool bench --mode stages --device 1 --json --tesseract "$TEST_PATCHED"
  check "all are timed and equal" holds '[.stages[] | select(.same and .device_ms > 0) |
    .ratio > 0] == [false, true, true, true, true]'
fi

driver_names_threads() {
  local server named
  "$TEST_TOOL" serve --device 1 socket 2>serve.log &
  server=$!
  while [[ ! -S socket ]] && kill -0 $server; do sleep 0.1; done
  named=$(grep -lx opencl-driver /proc/$server/task/*/comm)
  kill $server && wait $server
  [[ -n $named && $named != */task/$server/* ]]
}

if [[ -x $TEST_PATCHED && -x $TEST_STOCK ]]; then
  modes=one-thread,no-device,all-cores,long-tiff,pdf
  "$TEST_TOOL" --help | grep -qw serve && modes+=,parallel-server
  real=(bench --stock "$TEST_STOCK" --tesseract "$TEST_PATCHED" --json --device 1 --cores 2
    --parallel-repeat 1)
  LD_LIBRARY_PATH=${TEST_PATCHED%/*}/../lib check "the real programs" \
    tool "${real[@]}" --mode "$modes" --format txt,hocr,tsv,alto,box "${pages[1]}" three.tif
  check "a TIFF's pages are all read and counted" holds 'all(.jobs[]; .pages == 4 and
    .device_lines + .host_lines == 4 and .pages_per_second == 4 / .seconds)'
  check "each format equals its pages' own" equal "" "$(grep 'single pages' err)"
  check "the device did its modes' lines" holds '.stages[0].stage == "network" and
    all(.jobs[]; .same and (.device_lines > 0) == (.host_lines == 0) and
      (.device_lines == 0) == (.mode == "no-device"))'
  if command -v pdftoppm >/dev/null && [[ $TEST_HAVE_QPDF == yes ]] && mkdir -p scans/old &&
    "$TEST_STOCK" three.tif scans/old/three pdf 2>/dev/null; then
    cp "${pages[1]}" scans && echo "passed over" >scans/notes.txt
    check "a folder with an image and a PDF" tool "${real[@]}" --mode no-device scans
    check "has all their pages" holds '.jobs[0] | .same and .pages == 4 and .host_lines == 4'
  fi
  if [[ $modes == *server ]]; then
    check "host time" tool "${real[@]}" --mode host-time "${pages[@]}"
    check "is the sum of its phases" holds '.jobs[0] | .same and .host_lines == 0 and
      .stock_seconds == .stock_cpu_seconds and ([.phases[].percent] | add | round) == 100 and
      (.phases | length == 10 and all(.[]; .ms_per_page > 0))'
    check "and leaves out the threads of a CPU driver" driver_names_threads
  fi
  for option in "--config absent" "-c absent=1" "-l eng+absent"; do
    check "$option is not passed over" \
      refuses absent "${real[@]}" --mode no-device "${option% *}" "${option#* }" "${pages[1]}"
  done
fi
