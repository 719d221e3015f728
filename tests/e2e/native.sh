# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The native back end against stock, and when it serves.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need TEST_MODULE
! has_double_precision || skip "needs single precision"
mapfile -t sets < <(instruction_sets)
grep -qwE 'sse4_2|asimd' /proc/cpuinfo || ((${#sets[@]} > 0)) || skip "it has no code for this processor"
check "there is an instruction set" test "${#sets[@]}" -gt 0

text=$(page 8 4 5 png)
mixed=$(negative 32 4 6)

for set in "${sets[@]}" off; do
  check "$set, with inverted lines" reads_on_host "$set" "$mixed" --psm 6
done
if has_language osd; then
  for set in "${sets[@]}"; do
    TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=$set check "$set, in the legacy classifier" \
      reads "$(page 32 1 1 png)" -l osd --oem 0
  done
fi
for threads in 1 3; do
  TESSERACT_THREADS=$threads check "more lines than a group, $threads threads" \
    reads_on_host auto "$(page 8 14 2 png)"
  check "each is counted once" equal 14 "$(report .stages.network.host)"
done
if [[ -f $TEST_CORPUS/models/fra_best.traineddata ]]; then
  check "a float model" reads_on_host auto "$text" --tessdata-dir "$TEST_CORPUS/models" -l fra_best
  if [[ ${sets[*]} == *sse4 ]]; then
    DOTPRODUCT=sse check "one that is summed as SSE does" \
      reads_on_host sse4 "$text" --tessdata-dir "$TEST_CORPUS/models" -l fra_best
  fi
fi

{ printf 'P5\n8400 36\n255\n' && tail -c 302400 "$(page 8 4 5 pnm)"; } >wide.pgm
TESSERACT_OPENCL_DEVICE=off check "a line that is wider than the model's noise" reads "$scratch/wide.pgm" --psm 13
check "brings its own" equal "${sets[0]} 1" "$(report '.stages.network | "\(.native) \(.host)"')"

served() {
  equal "$1" "$(report .stages.network.native)"
}

TESSERACT_OPENCL_DEVICE='' check "nothing set" reads "$text"
check "it serves" served "${sets[0]}"
TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=mmx TESSERACT_OPENCL_STRICT='' \
  check "an unknown instruction set" reads "$text"
check "means Tesseract's own code" served none
TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=mmx run_patched "$text" out
check "and is fatal when strict" grep -q "is mmx, .*fatal" patched/stderr

# With no report and no log, it is the module's only use.
loads_module() {
  TESSERACT_OPENCL_DEVICE=off LD_DEBUG=files "$TEST_PATCHED" "$text" - >loaded 2>&1
  equal "$1" "$(grep -q "file=$TEST_MODULE" loaded && echo yes || echo no)"
}
if getconf GNU_LIBC_VERSION >/dev/null 2>&1; then
  check "off loads the module" loads_module yes
  TESSERACT_OPENCL_NATIVE=off check "unless this is off too" loads_module no
fi

# A file that is no library ends the loader's search.
mkdir broken && echo "no library" | tee broken/libOpenCL.so >broken/libOpenCL.so.1
export LD_LIBRARY_PATH=$scratch/broken${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
TESSERACT_OPENCL_STRICT='' check "without OpenCL's library, a named device" reads "$text"
check "is replaced by it" served "${sets[0]}"
check "and the tool says why" grep -q "OpenCL's library cannot be loaded" <("$TEST_TOOL" devices 2>&1)
