# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# OCRmyPDF on a scanned PDF. It starts one tesseract a page, and logs whatever that prints.

. "$TEST_SOURCE/tests/clients/lib.sh"
need_program ocrmypdf
need_python_module img2pdf

"$python" -m img2pdf -o scan.pdf "$(page 8 4 1 png)" "$(page 32 3 1 png table)" "$(page 1 3 2 tif)"

# The output's size, which it logs, depends on the clock; and pages end in any order.
make_searchable() {
  ocrmypdf --jobs 2 --rotate-pages --output-type pdf --optimize 0 --sidecar sidecar.txt \
    "$scratch/scan.pdf" "$scratch/searchable.pdf" 2>&1 | grep -v 'ratio\|file size' | sort >&2
}

start_server "$socket"
check_client OCRmyPDF make_searchable
check "the sidecar has three pages" equal 3 "$(awk -v RS='\f' '/[a-z]/ { ++n } END { print n }' \
  patched/sidecar.txt)"
