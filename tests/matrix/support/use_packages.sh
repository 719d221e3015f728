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
  tesseract page.png out tsv 2>messages || { cat messages && false; }
  cmp out.tsv stock.tsv
  test ! -s messages
}

install ./libtesseract5_*.deb ./tesseract-ocr_*.deb
read_page
test ! -e report.json

# The module, with no driver yet.
install ./tesseract-opencl*.deb
read_page

install ocl-icd-libopencl1 pocl-opencl-icd jq
rm report.json
TESSERACT_OPENCL_DEVICE=1 TESSERACT_OPENCL_STRICT=1 read_page
jq -e '[.stages | .threshold, .line_masks, .network | .device > 0 and .host == 0] | all' report.json
tesseract-opencl devices

tesseract-opencl sample line.png --lines 1 --text >truth
printf 'WordStr 0 0 30000 30000 0 #%s\n\t 0 0 30000 30000 0\n' "$(<truth)" >line.box
tesseract line.png line --psm 13 lstm.train
echo line.lstmf >lines
rm report.json
TESSERACT_OPENCL_DEVICE=1 TESSERACT_OPENCL_STRICT=1 lstmtraining --train_listfile lines --model_output trained \
  --traineddata /usr/share/tesseract-ocr/5/tessdata/eng.traineddata --max_iterations 5 \
  --net_spec '[1,36,0,1 Ct3,3,4 Mp3,3 Lfys6 Lfx8 O1c1]'
jq -e '.stages.training | .device > 0 and .host == 0' report.json

/usr/share/tesseract-opencl/apply-series --quilt patches 5.3.0
test -s patches/series
