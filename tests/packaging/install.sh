# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What `make install` leaves under DESTDIR, and that `make uninstall` takes it away.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_MODULE
need_program readelf

run_make() {
  MAKEFLAGS='' make -C "$TEST_BUILD" DESTDIR="$scratch/root" bashcompletiondir=/chosen "$@" >log 2>&1 ||
    { cat log && false; }
}

installed() {
  [[ -n $(find root -type f -path "*/$1") ]]
}

check "make install" run_make install
for file in tesseract-opencl/tessocl.so tesseract-opencl/tessocl-server tesseract-opencl man1/tesseract-opencl.1 \
  man7/tesseract-opencl-variables.7 chosen/tesseract-opencl; do
  check "$file is installed" installed "$file"
done
module=$(find root -name tessocl.so)
check "the tool runs from there" \
  grep -qF "$TEST_VERSION" <("$(find root -type f -name tesseract-opencl -perm -u+x)" --version)
check "the module exports one symbol" equal tessocl_table "$(nm -D --defined-only "$module" | cut -d' ' -f3)"
check "the module does not need libtesseract" \
  equal "" "$(readelf -d "$module" | grep -E 'NEEDED.*tesseract')"
"$TEST_SOURCE/build-aux/apply-series" --quilt from-source 5.3.0
check "the installed series can be applied" "$(find root -type l -name apply-series)" --quilt installed 5.3.0
check "and is the source's" diff -r from-source installed
check "make uninstall" run_make uninstall
check "nothing is left" equal "" "$(find root ! -type d)"
