# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Seeded random pages, modes and settings: one program on the patched library and on stock's.
# TEST_SEEDS="FIRST LAST" chooses the cases, and TEST_DEVICE_SEEDS those that the device gets too.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"

caller=$TEST_BUILD/tests/e2e/random_cases
stock_library=$(ldd "$TEST_STOCK" | awk '/libtesseract/ { print $3 }')
need caller stock_library
has_language ara && has_language osd || exit 77
! grep -qs '^#define DISABLED_LEGACY' "$TEST_TREE_BUILD/include/config_auto.h" || skip "needs the legacy engine"

# cases FIRST LAST: some settings make Tesseract fail an assertion. That is a result too, and the
# next process goes on behind it.
cases() {
  local first=$1 status
  while ((first <= $2)); do
    ("$caller" "$first" "$2" >part 2>&1; exit) 2>/dev/null
    status=$?
    sed 's|:in file [^,]*src/\([^,]*\), line .*|:in file src/\1|' part
    ((status > 128)) || return "$status"
    first=$(grep -ao '^[0-9]*: -l' part | tail -n 1 | cut -d: -f1)
    [[ -n $first ]] || return "$status"
    echo "$((first++)): ended with status $status"
  done
}

# stock_cases FIRST LAST: prints the name of a file with their results, which is kept.
stock_cases() {
  local kept
  kept=$TEST_CACHE/stock/random-$1-$2-$(cat "$TEST_SOURCE"/tests/e2e/{random_*,painter.h} \
    "$stock_library" "$TESSDATA_PREFIX"/{eng,ara}.traineddata | md5sum | cut -c-32)
  if [[ ! -f $kept ]]; then
    LD_PRELOAD=$stock_library OMP_THREAD_LIMIT=1 cases "$1" "$2" >"$kept.$BASHPID"
    mv "$kept.$BASHPID" "$kept"
  fi
  echo "$kept"
}

# same_cases FIRST LAST
same_cases() {
  local expected
  expected=$(stock_cases "$1" "$2")
  TESSERACT_OPENCL_STRICT=1 cases "$1" "$2" >found
  cmp -s "$expected" found && return
  echo "these seeds differ: $(diff -a "$expected" found | sed -n 's/^[<>] \([0-9]*\): .*/\1/p' | sort -nu | xargs)"
  diff -a "$expected" found | cut -c-200 | head -n 20
  return 1
}

seeds=(1 76) device_seeds=(1 9)
slow && seeds=(1 3000) device_seeds=(3001 3500)
[[ -z ${TEST_SEEDS-} ]] || read -ra seeds <<<"$TEST_SEEDS"
[[ -z ${TEST_DEVICE_SEEDS-} ]] || read -ra device_seeds <<<"$TEST_DEVICE_SEEDS"

if [[ -z ${TEST_SEEDS-} ]]; then
  stock=$(stock_cases "${seeds[@]}")
  for kind in "6 tables" "7 vertical text" "9 pictures" "12 rules"; do
    check "stock finds ${kind#* }" grep -q "^[0-9]*: block .* type ${kind%% *} " "$stock"
  done
  check "and lines from right to left" grep -q "^[0-9]*: block .* direction 1 " "$stock"
  check "and it reads words" grep -q "ocrx_word" "$stock"
fi

TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=3 check "seeds ${seeds[*]} with no device" same_cases "${seeds[@]}"
if [[ -z ${TEST_SEEDS-} ]]; then
  TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=3 TESSERACT_OPENCL_WATCH=pages/spare-threads cases 2 2 >watched
  check "one of them has its blocks on several threads" grep -q '"pages/spare-threads".*"uses":[1-9]' watched
fi
if ((device_seeds[0] <= device_seeds[1])); then
  need_device
  TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_REPORT=$scratch/report.json \
    check "seeds ${device_seeds[*]} on the device" same_cases "${device_seeds[@]}"
  check "which did work" equal true "$(jq -s '[.[].stages[].device] | add > 0' report.json)"
fi
