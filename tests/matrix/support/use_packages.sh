# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs in a new Debian system, in which /files has the packages, a page and stock's result.

set -eux
cd /files
export DEBIAN_FRONTEND=noninteractive TESSERACT_OPENCL_REPORT=/files/report.json

install() {
  apt-get -qq install --yes --no-install-recommends "$@" >/dev/null
}

read_page() {
  rm -f out.tsv
  tesseract page.png out tsv 2>messages
  cmp out.tsv stock.tsv
  test ! -s messages
}

install ./libtesseract5_*.deb ./tesseract-ocr_*.deb
read_page
test ! -e report.json

# The module, with no driver yet.
install ./tesseract-opencl*.deb
read_page

install pocl-opencl-icd jq
rm report.json
TESSERACT_OPENCL_DEVICE=1 TESSERACT_OPENCL_STRICT=1 read_page
jq -e '[.stages | .threshold, .line_masks, .network | .device > 0 and .host == 0] | all' report.json
tesseract-opencl devices
