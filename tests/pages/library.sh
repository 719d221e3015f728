# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What a program that calls ProcessPages sees is the same on one thread and on several.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

caller=$TEST_BUILD/tests/pages/caller
need caller

list list "$(page 1 3 1 png)" "$(small 2)" "$(small 3)" "$(small 4)" "$(small 5)"
list broken "$(small 1)" "$(small 2)" "$(small 3)" "$scratch/missing.png" "$(small 5)"
tiffcp "$(page 1 1 1 tif)" "$(page 8 1 2 tif)" "$(page 1 1 3 tif)" "$(page 1 1 4 tif)" pages.tif

# as_on_one_thread DOCUMENT HABIT
as_on_one_thread() {
  probed stock TESSERACT_THREADS=1 PROBE_MEET=0 "$caller" "$scratch/$1" "$2"
  probed patched "$caller" "$scratch/$1" "$2"
  same_results && status_is 0 && said '^5' && ! said foreign
}

parallel() {
  PROBE_MEET=3 as_on_one_thread "$@" && used_other_threads
}

sequential() {
  as_on_one_thread "$@" && used_no_other_thread
}

TESSERACT_THREADS='' OMP_THREAD_LIMIT=3 check "sequential without TESSERACT_THREADS" \
  sequential list plain
check "a list" parallel list plain
check "a TIFF" parallel pages.tif plain
check "the last good page's results stay after a bad one" parallel broken plain
check "a time limit" parallel list sets-timeout
for habit in sets-a-variable calls-init keeps-a-pointer; do
  check "a renderer of its own that ${habit//-/ }" sequential list "own-$habit"
done
check "and is called" said 'own thread'
check "a retry configuration" sequential list retries
check "a derived API class" sequential list derives
check "a model loaded from memory" sequential list loads-from-memory
