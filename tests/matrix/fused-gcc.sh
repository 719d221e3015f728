# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A Tesseract in which GCC has fused multiplications and additions equals stock with the same flags.

. "$(dirname "$0")/support/fused.sh"
fused_with g++
