# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# tesserocr, which calls the library and initialises it at import: in threads, and in forks.

. "$TEST_SOURCE/tests/clients/lib.sh"
need_python_module tesserocr

client=("$python" "$TEST_SOURCE/tests/clients/use_tesserocr.py")
images=("$(page 8 3 1 png)" "$(page 32 3 1 png table)" "$(page 1 3 2 tif)")

start_server "$socket"
check_client "tesserocr, threads" "${client[@]}" threads "${images[@]}"
check_client "tesserocr, forks after import" "${client[@]}" forks "${images[@]}"

# Stock's OpenMP hangs in a child whose parent has used it, so its users set this limit.
export OMP_THREAD_LIMIT=1 TESSERACT_THREADS=2
name="tesserocr, forks after a first page"
check "$name: reads text with stock" client_on_stock "${client[@]}" late-forks "${images[@]}"
client_on device "${client[@]}" late-forks "${images[@]}"
check "$name, device: equals stock" same_results
client_on server "${client[@]}" late-forks "${images[@]}"
check "$name, server: equals stock" same_results
check "$name, server: the device read every line" all_lines_on_device
check "$name, server: each process reported" equal 4 "$(jq -s length report.json)"
