# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# pytesseract, which parses the program's version, languages, outputs and errors.

. "$TEST_SOURCE/tests/clients/lib.sh"
need_python_module pytesseract

start_server "$socket"
check_client pytesseract "$python" "$TEST_SOURCE/tests/clients/use_pytesseract.py" \
  "$(page 32 3 1 png table)"
