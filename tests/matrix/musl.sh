# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module, the tool and the glue compile with musl's headers.

. "$(dirname "$0")/support/cross.sh"
compile_with_zig x86_64-linux-musl x86_64-linux-musl OPENCL_CFLAGS=' ' OPENCL_LIBS=-lOpenCL
