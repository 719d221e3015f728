# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Help, manual pages and completion agree with the program; and `sample`.

# shellcheck source=tests/tool/lib.sh
. "$TEST_SOURCE/tests/tool/lib.sh"
# shellcheck source=tool/tesseract-opencl.bash
. "$TEST_SOURCE/tool/tesseract-opencl.bash"

# mentions FILE WORD...
mentions() {
  local text word
  text=$(sed 's/\\-/-/g' "$1")
  shift
  (($# > 0)) || return
  for word; do
    [[ $text == *"$word"* ]] || { echo "missing: $word"; return 1; }
  done
}

completions() {
  COMP_WORDS=("$TEST_TOOL" "$@") COMP_CWORD=$# COMPREPLY=()
  _tesseract_opencl
  echo "${COMPREPLY[*]}"
}

check "--version" equal "tesseract-opencl $TEST_VERSION" "$("$TEST_TOOL" --version)"
check "no subcommand" refuses "subcommand"
check "an unknown option" refuses "--fast" devices --fast
check "an unknown stage" refuses "thresh" selftest --stage thresh
check "a count of 0" refuses "--repeat" bench --repeat 0
if [[ -e /dev/full ]]; then
  check "a full disk is an error" equal 1 "$("$TEST_TOOL" --help >/dev/full 2>err; echo $?)"
fi

manual=$TEST_SOURCE/tool/tesseract-opencl.1
read -ra commands <<<"$(completions "")"
check "subcommands complete" mentions <(echo "${commands[*]}") batch devices selftest profile bench
for command in "${commands[@]}"; do
  read -ra options <<<"$(completions "$command" --)"
  check "$command has --help, and its options are in the manual" \
    mentions "$manual" ".SS $command" "${options[@]}"
  check "$command completes --help" mentions <(echo "${options[*]}") --help
done
check "an option completes" equal "--stock --stock-runs" "$(completions bench --sto)"
check "a list completes after a comma" equal "grey,sauvola" "$(completions profile --stage grey,sa)"
check "batch's formats complete" equal "txt,pdf" "$(completions batch scans --format txt,p)"
for option in "bench --mode" "bench --format" "profile --stage"; do
  read -ra words <<<"$(completions "${option% *}" "${option#* }" "")"
  check "$option completes all its words" refuses "{$(IFS=, && echo "${words[*]}")}" \
    "${option% *}" "${option#* }" other
done
read -ra words <<<"$(completions bench --mode "")"
check "the manual has the modes" mentions "$manual" "${words[@]}"

mapfile -t variables < <(
  grep -rhoE --include='*.cpp' '"TESSERACT_(OPENCL_[A-Z]+|THREADS)"' \
    "$TEST_SOURCE"/{common,opencl,patches/glue} | tr -d '"' | sort -u |
    grep -vx TESSERACT_OPENCL_RESIDENT # It is private.
)
for page in tool/tesseract-opencl-variables.7 docs/configuration.md; do
  check "$page has every variable" mentions "$TEST_SOURCE/$page" "${variables[@]}"
done

check "sample draws a page" tool sample "a page.png" --lines 2 --text
check "and prints its lines" equal 2 "$(wc -l <out)"
if [[ -x $TEST_STOCK ]]; then
  check "Tesseract reads them" \
    equal "$(<out)" "$(OMP_THREAD_LIMIT=1 "$TEST_STOCK" "a page.png" - --psm 6 2>err)"
fi
check "several pages need TIFF" refuses ".tif" sample pages.png --pages 2
check "a missing directory is named" refuses "missing/page.png" sample missing/page.png
