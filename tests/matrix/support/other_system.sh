# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: other_system.sh TOOL [no-driver]
#
# A build for another system, with the module that it has installed, against its own stock.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
unset TESSERACT_OPENCL_MODULE
tool=$1
pages=("$(page 8 6 1 png)" "$(page 32 4 2 png table)")
if [[ -d $TEST_CORPUS/pages ]]; then
  pages+=("$TEST_CORPUS"/pages/{bw-memo.tif,colour-huckfinn.jpg,grey-table-ruled.png})
fi
printf '%s\n' "${pages[@]}" >list

TESSERACT_THREADS=1 check "a page, on the native back end" reads_on_host avx2 "${pages[0]}"
if [[ -f $TEST_CORPUS/models/fra_best.traineddata ]]; then
  check "a float model" reads_on_host avx2 "${pages[0]}" --tessdata-dir "$TEST_CORPUS/models" -l fra_best
fi
run_stock "$scratch/list" out --psm 0
TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=off run_patched "$scratch/list" out --psm 0
check "orientation detection, on three threads" same_results
run_stock "$scratch/list" out txt hocr tsv
check "stock has read the pages" equal "0 ${#pages[@]}" "$(<stock/status) $(grep -c "class='ocr_page'" stock/out.hocr)"
TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=off run_patched "$scratch/list" out txt hocr tsv
check "a list, on three threads" same_results
check "and the native back end" test "$(report .stages.network.native)" != none

"$tool" doctor --json "${TEST_PATCHED%.sh}" >found
check "doctor knows ours" equal "0 true" "$? $(jq .module_loads found)"
"$tool" doctor --json "${TEST_STOCK%.sh}" >found
check "and stock" equal "1 false true" "$? $(jq -r '"\(.patched) \(.library != null)"' found)"
"$tool" devices --json >listed
check "devices" equal "0 true" "$? $(jq '.summary | length > 0' listed)"

if [[ ${2-} != no-driver ]]; then
  check "there is a device" jq -e '.devices[0].usable' listed
  TESSERACT_THREADS=3 run_patched "$scratch/list" out txt hocr tsv
  check "the list, on it" same_results
  check "with every stage" on_device threshold line_masks network
  printf 'absent%s.png\n' 1 2 3 >absent
  check "a job that ends while the driver starts" equal 1 "$(for _ in {1..20}; do
    TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=1 "$TEST_PATCHED" absent - &>/dev/null
    echo $?
  done | sort -u)"
  check "selftest" "$tool" selftest --stage grey,threshold,network
  "$tool" profile --stage threshold,network >profiled 2>&1
  check "profile" equal "0 0" "$? $(grep -c "not measured" profiled)"
  check "which is kept" equal true "$("$tool" devices --json | jq .profiled)"
fi

mkdir -p 'сканы/été 1' && cp "${pages[0]}" 'сканы/été 1/頁.png' && cp "${pages[1]}" сканы/plain.png
cp "${pages[1]}" single.png && echo "no image" >сканы/bad.png
batch=("$tool" batch сканы single.png -o '文本' --format "txt,hocr,pdf" --json)
"${batch[@]}" >results
check "batch names the bad file" equal "1 сканы/bad.png" "$? $(jq -r 'select(.error != null) | .input' results)"
run_stock "${pages[0]}" out
check "and reads one with any letters in its path" cmp stock/out.txt '文本/été 1/頁.txt'
check "which its hOCR has" grep -qF 'сканы/été 1/頁.png' '文本/été 1/頁.hocr'
check "the PDF is whole" pdfinfo '文本/été 1/頁.pdf'
touch before && rm сканы/bad.png
"${batch[@]}" >results
check "a second run reads nothing" equal "0 " "$? $(find 文本 -name '*.txt' -newer before)"
