#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Compiles every kernel under every combination of its options, with Clang and with the driver.

. "$TEST_SOURCE/tests/support/lib.sh"
need_program clang
need_device
programs=$TEST_BUILD/tests/faults/programs
export TMPDIR=$scratch

# compiles TARGET FILE OPTION...: with no warning, and with no double unless the file asks for it.
compiles() {
  local target=$1 file=$2 doubles=(-Xclang -cl-ext=-cl_khr_fp64 -Wdouble-promotion)
  shift 2
  ! grep -q cl_khr_fp64 "$file" || doubles=()
  clang -x cl --target="$target" "${doubles[@]}" -Wall -Wextra -Wno-psabi -O0 -S -emit-llvm \
    -o code.ll "$@" "$file" && { ((${#doubles[@]} == 0)) || ! grep -w double code.ll; }
}

rejects() {
  echo "kernel void bad(global float* x) { $1 }" >bad.cl
  ! compiles spir64 bad.cl -cl-std=CL1.2 -Werror 2>/dev/null
}

check "the check passes a clean kernel" eval '! rejects "*x = *x / 3.0f;"'
check "the check rejects the type double" rejects "double y = *x; *x = y;"
check "the check rejects a double constant" rejects "*x = *x / 3.0;"
check "the check rejects a warning" rejects "int unused; *x = 0;"

"$programs" write . >list
while read -r file line; do
  read -ra options <<<"$line"
  case $line in
    *-DPTX*) targets=(nvptx64-nvidia-nvcl) ;;
    # A driver for processors defines the macros of its host's instruction set.
    *-DLANES=16*) targets=(spir64 x86_64:core2 x86_64:haswell x86_64:skylake-avx512) ;;
    *) targets=(spir64) ;;
  esac
  for target in "${targets[@]}"; do
    processor=()
    [[ $target == *:* ]] && processor=(-march="${target#*:}")
    check "clang, $target: $file $line" \
      compiles "${target%:*}" "$file" "${options[@]}" "${processor[@]}"
  done
done <list

# A new #if that no program sets would otherwise go uncompiled.
every_switch_is_set() {
  local name
  while read -r name; do
    grep -qE -- "-D$name\>" list || grep -qE "^#define $name\>" ./*.cl ||
      equal "an option that sets $name" "" || return
  done < <(grep -hE '^# *(if|elif)' ./*.cl | grep -oE '\<[A-Z][A-Z0-9_]+\>' | sort -u)
}
check "every switch in the kernels is among the options" every_switch_is_set

driver_compiles() {
  TESSERACT_OPENCL_LOG=debug "$programs" build "${TEST_DEVICE:-1}" >built 2>messages ||
    { cat messages; return 1; }
  (($(wc -l <built) >= $(grep -cvE -- '-D(PTX|EXACT_DIVISION)' list)))
}
check "the driver compiles them all without a warning" driver_compiles
