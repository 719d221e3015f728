# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Tesseract's variables, each changed on its own, on a document of three pages. Most are for debugging
# or for the legacy engine, and reach code that a shortcut of ours leaves out.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
ulimit -c 0
export TESSERACT_OPENCL_DEVICE=off TESSERACT_THREADS=2

printf '%s\n' "$(page 32 2 8 png)" "$(page 1 1 9 png)" "$(page 8 1 3 png)" >list

# Addresses, which the saved templates hold too, and times differ from run to run.
same_with() {
  run_stock "$scratch/list" out -c "$1" tsv
  run_patched "$scratch/list" out -c "$1" tsv
  sed -i -E 's/0x[0-9a-f]{6,}//g; s/took [0-9.]+ [a-z]+//; s/, line [0-9]+$//' {stock,patched}/stderr
  find stock patched -name out.a -exec sh -c 'size=$(wc -c <"$1") && echo "$size" >"$1"' - {} \;
  same_results
}

# Each switch is turned over, and each level of debugging raised. Some open a window and wait.
all_changes() {
  "$TEST_STOCK" --print-parameters | awk -F '\t' 'NR > 1 && ($2 == "0" || $2 == "1") {
    print $1 "=" ($1 ~ /level/ ? 3 : 1 - $2) }' |
    grep -vE 'show_|display|interactive|only_strokewidths|stream_filelist|debug_tabfind|^classify_debug_level'
}

changes=(poly_debug=1 classify_save_adapted_templates=1)
! slow || mapfile -t changes < <(all_changes)
for change in "${changes[@]}"; do
  check "$change" same_with "$change"
done
