# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The conda recipe, with its own tests.

. "$(dirname "$0")/lib.sh"
from_conda rattler-build
unpack_release source
cp "$release" source/packaging
cd source
unset MAKEFLAGS
PATH=$conda/bin:$PATH
eval "$(documented docs/packaging.md rattler-build)"
ls output/*/tesseract-opencl-*.conda
