# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module, the tool and the glue compile with macOS's headers, which have no secure_getenv.

. "$(dirname "$0")/support/cross.sh"
compile_with_zig aarch64-macos aarch64-apple-darwin
grep -x 'OPENCL_LIBS = -framework OpenCL' Makefile
grep -x 'ac_cv_func_secure_getenv=no' config.log
