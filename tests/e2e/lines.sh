# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A page's lines on the device and on host threads, against stock.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"

text=$(page 8 4 5 png)
line=$(page 8 1 3 png)
mixed=$(negative 32 4 6)

on_host_threads() {
  TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=3 reads "$@"
}

check "host threads" on_host_threads "$text"
check "host threads, inverted lines" on_host_threads "$mixed" --psm 6
check "host threads, choices" on_host_threads "$text" -c lstm_choice_mode=2
TESSERACT_OPENCL_WATCH=hooks/beam run_patched "$text" out -c lstm_choice_mode=2 -c lstm_choice_iterations=3
check "the module searches for the path, its rivals and each iteration" \
  equal 5 "$(sed -n 's/^tesseract-opencl: {/{/p' patched/stderr | jq '.uses / .calls')"
if has_language fra; then
  check "host threads, two languages" on_host_threads "$mixed" -l eng+fra --psm 6
fi

need_device
if has_double_precision; then
  check "double precision" reads "$text"
  check "stays on the host" equal 0 "$(report .stages.network.device)"
  exit
fi

for threads in 1 3; do
  TESSERACT_THREADS=$threads check "$threads threads" reads_on_device network "$text"
  check "each line is counted once" equal 4 "$(report .stages.network.device)"
  TESSERACT_THREADS=$threads check "inverted colour lines, $threads threads" \
    reads_on_device network "$mixed" --psm 6
done
# boxed ARGUMENT...: whether the module got any lines as boxes, and whether Tesseract scaled none.
boxed() {
  TESSERACT_OPENCL_WATCH=hooks/line-boxes,phase/line-images,hooks/beam run_patched "$1" out "${@:2}"
  sed -n 's/^tesseract-opencl: {/{/p' patched/stderr |
    jq -sc 'INDEX(.name) | [.["hooks/line-boxes"].uses > 0, .["phase/line-images"].calls == .["hooks/beam"].calls]'
}
check "the device cuts the lines" equal "[true,true]" "$(boxed "$mixed" --psm 6)"
check "or the native back end" equal "[true,true]" "$(TESSERACT_OPENCL_DEVICE=off boxed "$text")"
check "but not for choices" equal "[false,false]" "$(boxed "$text" -c lstm_choice_mode=1)"
check "inverted grey lines" reads_on_device network "$(negative 8 4 6)" --psm 6
check "every line tried inverted" reads_on_device network "$text" -c invert_threshold=1.1
check "none tried inverted" reads_on_device network "$mixed" --psm 6 -c tessedit_do_invert=0
check "a whitelist" reads_on_device network "$text" -c tessedit_char_whitelist='aeinrst '

for mode in 6 11; do
  check "page segmentation mode $mode" reads_on_device network "$text" --psm "$mode"
done
for mode in 7 13; do
  check "page segmentation mode $mode" reads_on_device network "$line" --psm "$mode"
done
if has_language osd; then
  check "page segmentation mode 1" reads_on_device network "$text" --psm 1
fi
for mode in 1 2; do
  check "lstm_choice_mode $mode" reads_on_device network "$text" -c "lstm_choice_mode=$mode"
done

for language in fra deu ara hin chi_sim jpn_vert; do
  if has_language "$language"; then
    check "$language" reads_on_device network "$(page 8 2 7 png)" -l "$language" --psm 6
  fi
done
if has_language ara; then
  for threads in 1 3; do
    TESSERACT_THREADS=$threads check "two languages, $threads threads" \
      reads_on_device network "$mixed" -l ara+eng --psm 6 -c multilang_debug_level=1
  done
  check "which both were tried" stock_said 'using lang eng'
fi

# A bar that scales to 1, 2, 3 and 4 columns, of which the network needs 3.
bar() {
  local row
  printf 'P2\n%d 144\n255\n' "$1"
  for ((row = 0; row < 144; ++row)); do
    yes $((row / 4 % 18 > 2 ? 0 : 255)) | head -n "$1"
  done
}
for width in 4 8; do
  bar "$width" >"$scratch/bar.pgm"
  check "a line too narrow, $width pixels" reads "$scratch/bar.pgm" --psm 13
  check "which stock reports" stock_said 'too small to scale'
done
for width in 12 16; do
  bar "$width" >"$scratch/bar.pgm"
  check "a narrow line, $width pixels" reads_on_device network "$scratch/bar.pgm" --psm 13
done

TESSERACT_OPENCL_DEVICE=auto TESSERACT_OPENCL_STRICT='' check "auto" reads "$text"

TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_TIME_FLOATS=1 TESSERACT_THREADS=1 MALLOC_PERTURB_=130 \
  check "timing float weights changes nothing" reads "$(page 8 2 1 png)"
check "and is reported" equal true "$(report '.stages.float_network.host_ms > 0')"
