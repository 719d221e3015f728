# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The newest Leptonica, which rounds tiled Otsu's scores differently, in place of Debian's.

. "$(dirname "$0")/lib.sh"
from_conda 'leptonica>=1.84'
mkdir -p lib
# An empty library of Debian's name, which loads the other.
cc -shared -o lib/liblept.so.5 -Wl,--no-as-needed,-rpath,"$conda/lib" "$conda/lib/libleptonica.so"
make_plain check TESTS=tests/e2e/apply_series.sh

export LD_LIBRARY_PATH=$PWD/lib TEST_CACHE=$PWD/cache
/usr/bin/tesseract --version 2>&1 | grep leptonica | grep -v 1.82
make_plain check-only ONLY='tests/e2e/api.sh tests/e2e/images.sh tests/e2e/lines.sh tests/image/*'
