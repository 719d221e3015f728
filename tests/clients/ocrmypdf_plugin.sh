# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The plugin for OCRmyPDF. $TEST_PYTHON may name a Python with another release of that.
# Arguments go to unittest, as in: -k timeout

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK
need_program unpaper
need_program pdftotext
python=${TEST_PYTHON:-/usr/bin/python3}
"$python" -c "import importlib.util as u; exit(not u.find_spec('ocrmypdf'))" || skip "needs OCRmyPDF"

export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$TEST_SOURCE/python:$TEST_SOURCE/tests/clients/plugin
export TESSERACT_OPENCL_DEVICE=off
cp "$(page 8 3 1 png)" grey.png
cp "$(page 32 3 2 png)" colour.png
cp "$(page 1 3 3 png)" binary.png

"$python" -m unittest --verbose --buffer "$@" plugin_test 2>&1 |
  sed -E 's/^(test_\w+) .* \.\.\. ok$/ok - \1/; s/^(test_\w+) .* \.\.\. (FAIL|ERROR)$/not ok - \1/
    s/^test_.* skipped .(.*).$/skipped: \1/'
