# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the end-to-end tests share.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK TEST_DRAW_PAGE TESSDATA_PREFIX

# reads IMAGE OPTION...: whether the binary image, TSV, hOCR, messages and status are stock's.
reads() {
  same_as_stock "$1" out "${@:2}" -c tessedit_write_images=1 -c tessedit_create_tsv=1 \
    -c tessedit_create_hocr=1
}

# reads_on_device STAGES IMAGE OPTION...: the same, with the stages, a list in one word, on the device.
reads_on_device() {
  local stages
  read -ra stages <<<"$1"
  reads "${@:2}" && on_device "${stages[@]}"
}

# reads_on_host NATIVE IMAGE OPTION...: the same with no device, and with the network in the code that
# this value of TESSERACT_OPENCL_NATIVE asks for.
reads_on_host() {
  local expected=$1
  [[ $1 != off ]] || expected=none
  [[ $1 != auto ]] || expected=$(instruction_sets | sed -n 1p)
  TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=$1 reads "${@:2}" &&
    equal "${expected:-none} 0 true" "$(report '.stages.network | "\(.native) \(.device) \(.host > 0)"')"
}

# Prints those that the native back end has here, the fastest first.
instruction_sets() {
  TESSERACT_OPENCL_DEVICE=off TESSERACT_OPENCL_NATIVE=which TESSERACT_OPENCL_LOG=error \
    "$TEST_PATCHED" "$(page 8 1 3 png)" - 2>&1 | sed -n 's/.* can be auto, off, \(.*\);.*/\1/p' | tr -s ', ' '\n'
}

# Whether stock's last run printed that, which shows that a case reaches what it is meant to.
stock_said() {
  grep -q -e "$1" "$scratch/stock/stderr" || { cat "$scratch/stock/stderr" && false; }
}

has_language() {
  [[ -e $TESSDATA_PREFIX/$1.traineddata ]] || { echo "skipped: needs $1.traineddata" && false; }
}

# Whether the patched program computes in double precision, and so keeps the network on the host.
has_double_precision() {
  [[ -f $TEST_TREE_BUILD/include/config_auto.h ]] &&
    ! grep -q '^#define FAST_FLOAT' "$TEST_TREE_BUILD/include/config_auto.h"
}

# flat WIDTH HEIGHT OCTAL: prints the path of a grey image of one value.
flat() {
  local file=$TEST_CACHE/pages/flat-$1-$2-$3.pgm
  { printf 'P5\n%d %d\n255\n' "$1" "$2" && head -c $(($1 * $2)) /dev/zero | tr '\0' "\\$3"; } >"$file.$BASHPID"
  mv "$file.$BASHPID" "$file" && echo "$file"
}

# negative DEPTH LINES SEED: prints the path of a drawn page whose lower half is white on black.
negative() {
  local drawn file=$TEST_CACHE/pages/negative-$1-$2-$3.pnm half
  drawn=$(page "$@" pnm)
  half=$(($(wc -c <"$drawn") / 2))
  {
    head -c "$half" "$drawn"
    tail -c +$((half + 1)) "$drawn" | LC_ALL=C tr '\000-\377' "$(printf '\\%03o' {255..0})"
  } >"$file.$BASHPID"
  mv "$file.$BASHPID" "$file" && echo "$file"
}
