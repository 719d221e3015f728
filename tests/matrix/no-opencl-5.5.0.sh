# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Autotools with the training tools. With OpenCL not enabled, an installed module is not used.

. "$(dirname "$0")/lib.sh"
install_packages tesseract
build_tesseract patched 5.5.0 "$PWD" --disable-opencl
logged training.log make -C tree/build training
tree/build/lstmtraining --version
reads_as_stock "$PWD/prefix/bin/tesseract" "$(stock_tesseract 5.5.0)"
