# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `pip install` of the checkout's git URL builds a wheel that works once pip's build folder is gone.

. "$(dirname "$0")/lib.sh"
[[ -e $top/.git ]] || skip "this is no git checkout"
install_packages bundle chroots
unset MAKEFLAGS TESSDATA_PREFIX

rm -rf "an environment" temporary && mkdir temporary
/usr/bin/python3 -m venv "an environment"
PATH="$PWD/an environment/bin:$PATH"
(cd "$top" && TMPDIR=$work/temporary PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 bash -ec "$(documented docs/installing.md git+file)")
rm -r temporary

[[ $(command -v tesseract) == "$PWD"/* ]]
tesseract-opencl sample page.png
/usr/bin/tesseract page.png stock tsv
rm -f report.json
TESSERACT_OPENCL_DEVICE=native TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_REPORT=report.json tesseract page.png out tsv
cmp stock.tsv out.tsv
[[ -s report.json ]]
pip uninstall --yes tesseract-opencl
[[ -z $(find "an environment" ! -type d -ipath '*tesseract*' -printf '%P') ]]
