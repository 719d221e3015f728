# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# CMake with OpenMP and the training tools.

. "$(dirname "$0")/lib.sh"
cmake_tesseract 5.3.0 -DOPENMP_BUILD=ON -DBUILD_TRAINING_TOOLS=ON
prefix/bin/lstmtraining --version
reads_as_stock "$PWD/prefix/bin/tesseract" "$(stock_tesseract 5.3.0)" network "${page_stages[@]}"
