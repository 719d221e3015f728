# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# CMake without OpenMP, the legacy engine or the page threads.

. "$(dirname "$0")/lib.sh"
without=pages cmake_tesseract 5.5.0 -DOPENMP_BUILD=OFF -DBUILD_TRAINING_TOOLS=OFF -DDISABLED_LEGACY_ENGINE=ON
reads_as_stock "$PWD/prefix/bin/tesseract" "$(stock_tesseract 5.5.0)" network "${page_stages[@]}"
