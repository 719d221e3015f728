# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Spare threads decode an image and compress it for a PDF, and a page that waits for the device lets another go on.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

unset TESSERACT_OPENCL_WITHOUT

# used SHORTCUT TEST ARGUMENT...: the job is like stock's, and that test holds for the shortcut's uses.
used() {
  stock "${@:3}"
  TESSERACT_OPENCL_WATCH=$1 patched "${@:3}"
  local uses
  uses=$(sed -n 's/^tesseract-opencl: {/{/p' patched/stdout | jq ".uses $2")
  sed -i '/^tesseract-opencl: {/d' patched/stdout
  same_results && equal true "$uses"
}

for file in "$(page 1 1 1 tif)" "$(page 8 1 1 tif)" "$(page 32 1 1 bmp)"; do
  check "the image of ${file##*/}" used pages/spare-threads "== 1" "$file" out -c jpg_quality=60 pdf
done
check "a JPEG is copied" used pages/spare-threads "== 0" "$(page 8 1 1 jpg)" out pdf
check "no image is wanted" used pages/spare-threads "== 0" "$(page 1 1 1 tif)" out -c textonly_pdf=1 pdf
TESSERACT_THREADS=1 check "no thread is spare" used pages/spare-threads "== 0" "$(page 1 1 1 tif)" out pdf
list two "$(page 1 1 1 tif)" "$(page 1 1 2 tif)"
TESSERACT_THREADS=8 PROBE_MEET=2 check "the images of a short list" used pages/spare-threads "== 2" "$scratch/two" out pdf

check "an image is decoded while the model loads" used pages/first-image "== 1" "$(small 1)" out tsv
# The words come from a pipe, whose writer first replaces the image.
changed_meanwhile() {
  cp "$(small 2)" changing.png
  stock "$scratch/changing.png" out tsv
  cp "$(small 1)" changing.png && mkfifo words
  { cp "$(small 2)" changing.png; } >words &
  patched "$scratch/changing.png" out --user-words "$scratch/words" tsv
  wait && same_results
}
check "and again if it has changed by then" changed_meanwhile

list six "$(small 1)" "$(small 2)" "$(small 3)" "$(small 4)" "$(small 5)" "$(small 1)"
export TESSERACT_THREADS=1
check "with no device, one thread stays one" in_order "$scratch/six" out tsv

need_device
export TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_STRICT=1
check "with one, pages take turns" used pages/no-wait "> 0" "$scratch/six" out tsv pdf
check "on other threads" used_other_threads
check "unless they must stay in order" in_order "$scratch/six" - -c paragraph_debug_level=1
cp "$(small 4)" signal.png
list crash "$(small 1)" "$(small 2)" "$(small 3)" "$scratch/signal.png" "$(small 5)" "$(small 1)"
check "a page that crashes keeps none before it from its turn" like_stock "$scratch/crash" out tsv
