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

./quickstart scans/1.png >text
/usr/bin/tesseract scans/1.png - | cmp - text
test -s text

# The README's second block of commands, as it stands there.
eval "$(awk '/^```/ { fences++; next } fences == 3' README.md)"
test "$(command -v tesseract)" = "$PWD/_build/prefix/bin/tesseract"
/usr/bin/tesseract pages.txt - | cmp - book.txt
test -s book.pdf
