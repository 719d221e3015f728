# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# CMake without OpenMP or the legacy engine.

. "$(dirname "$0")/lib.sh"
cmake_tesseract 5.5.0 -DOPENMP_BUILD=OFF -DBUILD_TRAINING_TOOLS=OFF -DDISABLED_LEGACY_ENGINE=ON
reads_as_stock "$PWD/prefix/bin/tesseract" "$(stock_tesseract 5.5.0)" line_masks network threshold
