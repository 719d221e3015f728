# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `doctor`, on programs that use the patched library, stock's, or none.

# shellcheck source=tests/tool/lib.sh
. "$TEST_SOURCE/tests/tool/lib.sh"
export XDG_CACHE_HOME=$scratch/cache XDG_RUNTIME_DIR=$scratch OCL_ICD_VENDORS=$scratch/no-drivers

# finds STATUS FILTER [PROGRAM]
finds() {
  "$TEST_TOOL" doctor --json "${@:3}" >out
  equal "$1" $? && holds "$2"
}

library_of() {
  ldd "$1" | sed -n 's/.*libtesseract.* => \(.*\) (.*/\1/p'
}

check "a program that does not exist" finds 1 '.program == null and (.next | test("exists"))' ./absent
check "one that has no use for Tesseract" finds 1 '.program != null and .library == null' true
PATH=$scratch "$TEST_TOOL" doctor >out
check "no tesseract at all" equal "1 1" "$? $(grep -c "there is no tesseract" out)"

[[ -x $TEST_PATCHED && -x $TEST_STOCK ]] || { echo "skipped: the rest needs \$TEST_PATCHED" && exit; }
ours=$(library_of "$TEST_PATCHED")
check "stock" finds 1 ".library == \"$(library_of "$TEST_STOCK")\" and .patched == false" "$TEST_STOCK"
check "ours" finds 0 ".library == \"$ours\" and .patched and .module == \"$TEST_MODULE\" and .module_loads
  and .device == null and (.left_out | type) == \"array\"" "$TEST_PATCHED"
PATH=${TEST_PATCHED%/*}:$PATH check "by default, the one on the PATH" tool doctor
check "the text has the library's path" prints "$ours"
check "and one next step" equal 1 "$(grep -c '^Next: ' out)"

mkdir -p "our tool's/bin" && ln -s "$TEST_PATCHED" "our tool's/bin/tesseract"
cp "$(dirname "$TEST_TOOL")/tesseract-opencl" "our tool's/bin"
PATH=${TEST_STOCK%/*}:$PATH "our tool's/bin/tesseract-opencl" doctor --json >out
check "its advice is a command that leads to ours" \
  equal "$scratch/our tool's/bin/tesseract" "$(eval "$(jq -r .next out)" && command -v tesseract)"

# advice_for VERSION: for a program that has that stock Tesseract in it.
advice_for() {
  printf "Page seg mode: 0=osd only\0<meta name='ocr-system' content='tesseract %s' />\0" "$1" >client
  "our tool's/bin/tesseract-opencl" doctor --json ./client | jq -r .next
}
for version in 5.0.0 v5.2.10-12-gabc "$("$TEST_PATCHED" --version | sed -n '1s/.* //p')"; do
  check "our library may stand in for $version" grep -q LD_LIBRARY_PATH <(advice_for "$version")
done
for version in 5.10.0 v5.99.1.20990101 6.0.0 4.1.1; do
  check "but not for $version" grep -q "^It uses Tesseract $version, .* Build " <(advice_for "$version")
done

if ! readelf -d "$TEST_STOCK" | grep -q RPATH; then
  LD_LIBRARY_PATH=${ours%/*} check "stock's program on our library" \
    finds 0 ".library == \"$ours\"" "$TEST_STOCK"
fi
python=${TEST_PYTHON:-/usr/bin/python3}
if [[ $TEST_STOCK == /usr/bin/* ]] && "$python" -c 'import tesserocr' 2>/dev/null; then
  check "Python's tesserocr on stock" finds 1 '.library != null and .patched == false' "$python"
  LD_PRELOAD=$ours check "and on ours" finds 0 ".library == \"$(realpath "$ours")\"" "$python"
fi
if [[ -x $python ]]; then
  printf '#!/bin/sh\nexec "%s" -S "$@"\n' "$python" >python-bare && chmod +x python-bare
  "$TEST_TOOL" doctor ./python-bare >out 2>&1
  check "a Python without tesserocr" equal "1 1" "$? $(grep -c '^Next: Install tesserocr' out)"
  echo 'raise ImportError("undefined symbol: Newer")' >tesserocr.py
  "$TEST_TOOL" doctor ./python-bare >out 2>&1
  check "one whose tesserocr does not load: the cause, and no traceback" \
    equal "1 0" "$(grep -c 'cannot import.*undefined symbol: Newer' out) $(grep -c Traceback out)"
  rm tesserocr.py
fi

echo "no library" >broken.so
TESSERACT_OPENCL_MODULE=$scratch/broken.so check "a module that does not load" \
  finds 1 '.patched and .module_loads == false and (.next | test("TESSERACT_OPENCL_MODULE"))' "$TEST_PATCHED"
TESSERACT_OPENCL_SERVER=$scratch/absent check "a server that does not answer" \
  finds 0 '.server == null and (.next | test("serve"))' "$TEST_PATCHED"

printf 'Page seg mode: 0=osd only\0TESSERACT_OPENCL_MODULE\0%s\n\0' \
  "tesseract-opencl: patches left out: host/a hooks/b; installed module: " >static
check "patches that were left out, and a build without OpenCL" \
  finds 1 '.left_out == ["host/a", "hooks/b"] and (.next | test("--enable-opencl"))' ./static

printf 'Page seg mode: 0=osd only\0TESSERACT_OPENCL_MODULE\0%s\n\0' \
  "tesseract-opencl: patches left out:; installed module: $TEST_MODULE" >static
check "a library of another version than the module" \
  finds 1 '.module_loads == false and (.next | test("Update the module and"))' ./static
cp "$TEST_MODULE" alone.so
TESSERACT_OPENCL_MODULE=$PWD/alone.so check "a module without its server" \
  finds 0 '.next | test("Install .*tessocl-server")' "$TEST_PATCHED"

unset OCL_ICD_VENDORS
need_device
name=$("$TEST_TOOL" devices --json | jq ".devices[${TEST_DEVICE:-1} - 1].name")
TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} check "the device that would serve" finds 0 ".device == $name" "$TEST_PATCHED"
if "$TEST_TOOL" serve --help >/dev/null 2>&1; then
  XDG_CACHE_HOME=$TEST_CACHE "$TEST_TOOL" serve --device "${TEST_DEVICE:-1}" 2>/dev/null &
  server=$!
  clean_up() { kill "$server" && wait "$server"; }
  until [[ -S tesseract-opencl.sock ]] || ! kill -0 $server; do sleep 0.1; done
  check "a server that nothing asks for" finds 0 '.next == "export TESSERACT_OPENCL_SERVER=auto"' "$TEST_PATCHED"
  TESSERACT_OPENCL_SERVER=auto check "and one that would serve" \
    finds 0 ".server != null and .device == $name" "$TEST_PATCHED"
fi
