# SPDX-License-Identifier: Apache-2.0
#
# One Makefile for the whole tree. Each directory adds to these lists in its local.mk.

ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(srcdir)/opencl -I$(srcdir)/patches/glue -I$(srcdir)/tests \
  $(OPENCL_CFLAGS) $(LEPTONICA_CFLAGS) $(XXHASH_CFLAGS) $(JSON_CFLAGS) $(CLI11_CFLAGS) \
  $(GTEST_CFLAGS)
AM_CXXFLAGS = -Wall -Wextra -pthread $(EXACT_CXXFLAGS)

bin_PROGRAMS =
check_DATA =
check_LTLIBRARIES =
check_PROGRAMS =
noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = LICENSE quickstart .clang-format .clang-tidy
EXTRA_PROGRAMS =
KERNEL_FILES =
TESTS =
# Test programs that tests/oclgrind.sh also runs, on their cases named *OnOclgrind*.
OCLGRIND_TESTS =

if ENABLE_OPENCL
include opencl/runtime/local.mk
include opencl/oclkernels/local.mk
include opencl/image/local.mk
include opencl/network/local.mk
if ENABLE_SERVER
include opencl/server/local.mk
endif
include opencl/local.mk
include opencl/tool/local.mk
endif

include build-aux/local.mk
include tests/local.mk
