# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Some check runs each block of commands in the docs, by way of `documented`.

. "$TEST_SOURCE/tests/support/lib.sh"

# The first line of each block that a script asks for.
(
  # shellcheck source=build-aux/common.sh
  . "$TEST_SOURCE/build-aux/common.sh"
  grep -rhoE --exclude-dir=cache --exclude='*.log' -I "(documented|follow) [A-Za-z/]+\.md ('[^']+'|[^ )]+)" \
    "$top"/{.ci,tests} | while read -r _ page text; do
    documented "$page" "${text//\'/}" | sed -n "1s|^|$page: |p"
  done
) | sort -u >run

(cd "$TEST_SOURCE" && awk 'first { print FILENAME ": " $0 } { first = /^```(sh|python)/ }' README.md docs/*.md) |
  sort -u >printed
check "the docs have commands" test -s printed
check "each is run" diff printed run
check "none is in a block without a language" equal "" \
  "$(grep -E '^    (tesseract(-opencl)? [a-z]|\./|make |build-aux/)' "$TEST_SOURCE"/{README.md,docs/*.md})"
