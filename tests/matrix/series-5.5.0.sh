# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The equality tests against a stock 5.5.0 from the same tarball.

. "$(dirname "$0")/lib.sh"
mkdir -p path/to
ln -sfn "$(tarball 5.5.0)" path/to/tesseract-source
ln -sfn "$top/build-aux" .
eval "$(documented docs/packaging.md try-series)"
