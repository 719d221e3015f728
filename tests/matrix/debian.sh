# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Our Debian packages and Debian's rebuilt Tesseract pass lintian, and read a page in a clean chroot,
# without the module and with it.

. "$(dirname "$0")/lib.sh"
install_packages debian
# Other parts run the tests, and optimizing changes nothing that is checked here.
export DEB_BUILD_OPTIONS=${DEB_BUILD_OPTIONS-nocheck noopt noautodbgsym}
unpack_release ours/source
make_plain tests/support/draw_page
unset MAKEFLAGS TESSDATA_PREFIX

rm -rf ours/new
(cd ours/source && logged ../log bash -ec "$(documented docs/packaging.md dpkg-buildpackage)")
lintian --fail-on error ours/*.changes
lintian --fail-on error ours/new/{libtesseract5,tesseract-ocr}_*.deb

rm -rf files && mkdir files
cp ours/tesseract-opencl{,-module,-series}_*.deb ours/new/{libtesseract5,tesseract-ocr}_*.deb files
"$plain/tests/support/draw_page" files/page.png 8 3 1 table
/usr/bin/tesseract files/page.png files/stock tsv
in_new_system "$top/tests/matrix/support/use_packages.sh"
