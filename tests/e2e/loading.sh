# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A module that is missing, or is not ours, means stock's behaviour unless the run is strict.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"

line=$(page 8 1 3 png)

is_fatal() {
  run_patched "$line" out
  equal 1 "$(<patched/status)" && grep -q "cannot load the module: .*$1" patched/stderr
}

export ALTERATION=version
echo "not a library" >text.so
for module in "$scratch/missing.so" "$scratch/text.so" "$TEST_BUILD/tests/e2e/.libs/altered_module.so"; do
  export TESSERACT_OPENCL_MODULE=$module
  TESSERACT_OPENCL_STRICT='' check "with ${module##*/}" reads "$line"
  check "which is fatal when strict" is_fatal "${module##*/}"
done
check "and is told from a missing one" is_fatal "another version"
TESSERACT_OPENCL_STRICT='' TESSERACT_THREADS=1 check "with no module and one thread" reads "$line"

# These do no work, so they load no module, even when strict.
check "--list-langs" same_as_stock --list-langs
check "--help" equal "$("$TEST_STOCK" --help | wc -l)" "$(TESSERACT_OPENCL_STRICT=1 "$TEST_PATCHED" --help | wc -l)"
check "--version" equal "$("$TEST_STOCK" --version 2>&1 | sed 1q)" \
  "$(TESSERACT_OPENCL_STRICT=1 "$TEST_PATCHED" --version 2>&1 | sed 1q)"
