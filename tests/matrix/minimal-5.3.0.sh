# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Autotools without OpenMP or the legacy engine. The network is in double precision, so it stays on
# the host.

. "$(dirname "$0")/lib.sh"
for kind in patched stock; do
  build_tesseract "$kind" 5.3.0 "$PWD/$kind" --disable-openmp --disable-legacy --disable-float32
done
reads_as_stock "$PWD"/{patched,stock}/prefix/bin/tesseract "${page_stages[@]}"
