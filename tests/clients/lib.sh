# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs an unmodified client of Tesseract on the stock and on the patched program and library.

. "$TEST_SOURCE/tests/server/lib.sh"
need TEST_TOOL TEST_PATCHED TEST_STOCK
need_device

python=${TEST_PYTHON:-/usr/bin/python3}
export PYTHONDONTWRITEBYTECODE=1

need_python_module() {
  "$python" -c "import importlib.util as u; exit(not u.find_spec('$1'))" || skip "needs Python's $1"
}

# with_tesseract PROGRAM COMMAND...: the command finds that program, and that program's library.
with_tesseract() {
  local library
  library=$(ldd "$1" | sed -n 's|.*libtesseract.* => \(.*\)/[^/]* (.*|\1|p')
  mkdir -p "$scratch/bin" && ln -sf "$1" "$scratch/bin/tesseract"
  PATH=$scratch/bin:$PATH LD_LIBRARY_PATH=$library "${@:2}"
}

# client_on_stock COMMAND...
client_on_stock() {
  OMP_THREAD_LIMIT=1 with_tesseract "$TEST_STOCK" capture "$scratch/stock" "$@"
  equal 0 "$(<stock/status)" || cat stock/stderr
  [[ $(<stock/status) == 0 ]] && grep -rqE '[a-z]{3} [a-z]{3}' stock --exclude=stderr
}

# client_on MODE COMMAND...: MODE is auto (no variable that matters), device or server.
client_on() (
  case $1 in
    device) export TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} ;;
    server) export TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_SERVER=$socket ;;
  esac
  export TESSERACT_OPENCL_REPORT=$scratch/report.json
  : >"$TESSERACT_OPENCL_REPORT"
  with_tesseract "$TEST_PATCHED" capture "$scratch/patched" "${@:2}"
)

# Over the reports of all of the client's processes.
all_lines_on_device() {
  equal true "$(jq -s 'map(.stages.network) | any(.device > 0) and all(.host == 0)' report.json)"
}

# check_client NAME COMMAND...: in each mode, the command leaves the files, messages and status
# that it does with stock.
check_client() {
  local mode
  check "$1: reads text with stock" client_on_stock "${@:2}"
  for mode in auto device server; do
    client_on "$mode" "${@:2}"
    check "$1, $mode: equals stock" same_results
    if [[ $mode == auto ]]; then
      check "$1, $mode: the module was loaded" test -s report.json
    else
      check "$1, $mode: the device read every line" all_lines_on_device
    fi
  done
}
