# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A Tesseract in which Clang has fused multiplications and additions equals stock with the same flags.

. "$(dirname "$0")/support/fused.sh"
# LLVM's OpenMP warns of a thread limit in stock's network, which the patched library does not run.
export KMP_WARNINGS=0
fused_with clang++
