# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A new user's first commands, from the release tarball and from a clone.

. "$(dirname "$0")/lib.sh"
unpack_release release
copies=(release)
if [[ -e $top/.git ]]; then
  rm -rf clone && git clone --quiet "file://$top" clone
  copies+=(clone)
fi
unset MAKEFLAGS TESSDATA_PREFIX
export XDG_CACHE_HOME=$PWD/cache

for copy in "${copies[@]}"; do
  "$copy/quickstart" >text
  /usr/bin/tesseract "$copy/_build/sample.png" - | cmp - text
  [[ -s text ]]

  cp "$copy/_build/sample.png" 'a page.png'
  /usr/bin/tesseract 'a page.png' - --psm 6 tsv >stock.tsv
  rm -f out.tsv report.json && touch before
  "$copy/quickstart" 'a page.png' --psm 6 tsv | cmp - stock.tsv
  TESSERACT_OPENCL_DEVICE=1 TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_REPORT=report.json \
    "$copy/quickstart" - out --psm 6 tsv <'a page.png'
  cmp out.tsv stock.tsv
  jq -e '.stages.network | .device > 0 and .host == 0' report.json
  [[ -z $(find "$copy/_build" -name '*.o' -newer before) ]]
done
