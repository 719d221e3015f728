# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Draws the PDFs of make_pdfs.py into the folder "a&b".

. "$TEST_SOURCE/tests/batch/lib.sh"
need_qpdf
need_python
need_program pdftoppm
touch resident

for file in grey.jpg:8 bilevel.tif:1; do
  "$TEST_TOOL" sample "${file%:*}" --depth "${file#*:}" --lines 2 --width 1001 --height 400 --dpi 200
  OMP_THREAD_LIMIT=1 "$TEST_STOCK" "${file%:*}" "${file%:*}" txt tsv 2>/dev/null
done
mkdir "a&b"
"$python" "$TEST_SOURCE/tests/batch/make_pdfs.py" grey.jpg bilevel.tif "a&b"

# shellcheck disable=SC2034 # The tests use them.
scanned=$(words <grey.jpg.txt) plain="The harbour office kept a ledger" typed="The harbour office kept a ledger xq7Zk lI1|<&>"

# read_as IMAGE TSV: to the last digit of each confidence, which needs the very same pixels.
read_as() { diff "$1.tsv" "$2"; }
