# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The build's own scripts, on made-up input.

. "$TEST_SOURCE/tests/support/lib.sh"
aux=$TEST_SOURCE/build-aux

# result NAME VERDICT LINE...
result() {
  echo ":global-test-result: $2" >"$1.trs"
  printf '%s\n' "${@:3}" >"$1.log"
}

# summary_is STATUS TEXT RESULT...
summary_is() {
  local text
  text=$("$aux/summarize-tests" "${@:3}")
  equal "$1 $2" "$? $text"
}

# refuses MESSAGE COMMAND...
refuses() {
  ! "${@:2}" >stdout 2>stderr && equal "" "$(<stdout)" && grep -qF -e "$1" stderr
}

result good PASS 'ok - one' '[       OK ] A.Two (1 ms)' 'a.cpp:1: Skipped' 'slow: it is large'
result bad FAIL 'ok - one' '[  FAILED  ] A.Two (1 ms)' '[  FAILED  ] A.Two'
result crashed FAIL 'ok - one'
result idle SKIP 'skipped: needs a device'
check "the summary counts cases and names skips" \
  summary_is 0 $'SKIP: good: slow: it is large\nSKIP: idle: needs a device\n2 passed, 0 failed' good.trs idle.trs
check "a failed case counts once" \
  summary_is 1 $'FAIL: bad: [  FAILED  ] A.Two (1 ms)\n1 passed, 1 failed' bad.trs
check "a crash is a failure" \
  summary_is 1 $'FAIL: crashed: it ended abnormally\n1 passed, 1 failed' crashed.trs
check "so is a test that did not run" \
  summary_is 1 $'FAIL: absent did not run\n0 passed, 1 failed' absent.trs

mkdir -p other theirs
echo precious >theirs/file
check "an unknown version is refused" refuses "no series for Tesseract '4.1'" \
  "$TEST_SOURCE/quickstart" --tesseract=4.1
check "so is a missing one" refuses "no series" "$TEST_SOURCE/quickstart" --tesseract
check "a directory without Tesseract is refused" refuses "is not Tesseract's source" \
  "$aux/unpack-tesseract" other copy
check "a foreign tree is refused" refuses "not made by this script" \
  "$aux/build-tesseract" stock other theirs "$scratch/prefix"
check "and left alone" equal precious "$(cat theirs/*)"
