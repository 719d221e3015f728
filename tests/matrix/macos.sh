# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module, the tool and the glue compile with macOS's headers, which have no secure_getenv.

# shellcheck source=tests/matrix/support/cross.sh
. "$(dirname "$0")/support/cross.sh"
# Zig brings those headers. Nothing is linked.
from_conda zig
PATH=$conda/bin:$PATH
target=aarch64-macos
portable_headers
# Those of Debian's libqpdf are too old for this C++ library.
from_conda qpdf
ln -sfn "$conda/include/qpdf" include/qpdf
configure --host=aarch64-apple-darwin CC="zig cc -target $target" CXX="zig c++ -target $target" \
  AR="zig ar" RANLIB="zig ranlib" "${portable[@]}"
make objects
compile_glue zig c++ -target $target
grep -x 'OPENCL_LIBS = -framework OpenCL' Makefile
grep -x 'ac_cv_func_secure_getenv=no' config.log
