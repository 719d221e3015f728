# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module decodes usual files, however they reach Tesseract, and leaves the others to Leptonica.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need TEST_MODULE
need_program tiffcp
export TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=1

# watched ARGUMENT...: prints the shortcut's uses and its hash of the images. Standard input is $input.
watched() {
  TESSERACT_OPENCL_WATCH=hooks/decoding run_patched "$@" <"${input:-/dev/null}"
  sed -n 's/^tesseract-opencl: {/{/p' patched/stderr | jq -r '"\(.uses) \(.results)"'
  sed -i '/^tesseract-opencl: {/d' patched/stderr
}

# decodes PAGES FILE: the module gives that many of the images, and all is as with Leptonica's.
decodes() {
  local leptonicas
  leptonicas=$(TESSERACT_OPENCL_WITHOUT=hooks/decoding watched "$2" out tsv pdf)
  rm -rf stock && mv patched stock
  equal "$1 ${leptonicas#0 }" "$(watched "$2" out tsv pdf)" && same_results
}

colour=$(page 32 1 1 tif) grey=$(page 8 1 1 tif) binary=$(page 1 1 1 tif)
check "a JPEG" decodes 1 "$(page 32 1 1 jpg)"
input=$(page 8 1 1 jpg) check "one from standard input" decodes 1 -
check "a PNG" decodes 1 "$(page 32 1 1 png)"
check "a BMP is left" decodes 0 "$(page 8 1 1 bmp)"

tiffcp -B -c lzw:2 -r 7 "$colour" pages.tif
tiffcp -a -c g4 -f lsb2msb "$binary" pages.tif
tiffcp -a -c zip -r 1000 "$grey" pages.tif
tiffcp -a -c lzw -p separate "$colour" pages.tif
check "a TIFF's pages, but for one in planes" decodes 3 "$scratch/pages.tif"
input=pages.tif check "the same from standard input" decodes 3 -

# tagged NAME FILE TAG VALUE
tagged() {
  cp "$2" "$1.tif" && tiffset -s "$3" "$4" "$1.tif" && echo "$scratch/$1.tif"
}
{ tagged black "$binary" 262 1 && tagged white "$grey" 262 0 && tagged metric "$grey" 296 3; } >usual
check "a list of TIFFs with other tags" decodes 3 "$scratch/usual"
TESSERACT_THREADS=3 check "the same on three threads" decodes 3 "$scratch/usual"
{ tagged turned "$binary" 274 3 && tagged fraction "$binary" 283 299.7; } >unusual
check "one that is turned, or has a resolution in doubt, is left" decodes 0 "$scratch/unusual"

LD_PRELOAD=$TEST_BUILD/tests/e2e/.libs/other_leptonica.so OTHER_LEPTONICA=pixReadStreamJpeg \
  watched "$(page 8 1 1 jpg)" out >uses
check "a Leptonica that gives other pixels keeps the work" grep -q '^0 ' uses
