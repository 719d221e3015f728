# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Real pages against stock: a few of each kind, or with $TEST_SLOW all of them and all variants.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK TEST_CORPUS TESSDATA_PREFIX
need_device

cases='^(odd/(arabic.* ara|devanagari.* hin|cmyk|colormap|grey|rgba|text|white)|pages/bw-table-ruled[^ ]*$)'
slow && cases=.
TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} "$TEST_SOURCE/tests/e2e/compare-corpus" \
  -c "$TEST_CACHE/corpus" -m "$cases" "$TEST_STOCK" "$TEST_PATCHED" "$TEST_CORPUS"
