# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs in a new Debian system, in which /files/clone has the project and a few pages in scans/.

set -eux
if ((EUID == 0)); then
  apt-get -qq install --yes sudo >/dev/null
  useradd --create-home reader
  echo 'reader ALL = NOPASSWD: ALL' >/etc/sudoers.d/reader
  chown -R reader /files
  exec sudo --login --user reader bash "$0"
fi
cd /files/clone
. build-aux/common.sh
cp scans/1.png page.png

# CI runs the other line of this block.
eval "$(documented README.md 'quickstart page.png' | grep -v -e --check)" >printed
/usr/bin/tesseract page.png - | cmp - printed
test -s printed

eval "$(documented README.md 'export PATH')"
test "$(command -v tesseract)" = "$PWD/_build/prefix/bin/tesseract"
/usr/bin/tesseract scans/2.png - | cmp - text/2.txt
test -s text/2.pdf

[[ ! -e _build/prefix/share/configs ]]
PATH=${PATH#*:}
/usr/bin/tesseract scans/3.png stock
find /usr/local ! -type d >before
eval "$(documented docs/installing.md --install | sed -n 1p)"
hash -r
test "$(command -v tesseract)" = /usr/local/bin/tesseract
tesseract-opencl doctor /usr/bin/tesseract
TESSERACT_OPENCL_REPORT=report.json tesseract scans/3.png - | cmp - stock.txt
test -s report.json
eval "$(documented docs/installing.md --install | sed -n 2p)"
find /usr/local ! -type d | diff before -
/usr/bin/tesseract scans/3.png - | cmp - stock.txt
