# SPDX-License-Identifier: Apache-2.0
#
# One Makefile for the whole tree. Each directory adds to these lists in its local.mk.

ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/opencl -Iopencl -I$(srcdir)/patches/glue \
  -I$(srcdir) -I$(srcdir)/tests \
  $(OPENCL_CFLAGS) $(LEPTONICA_CFLAGS) $(XXHASH_CFLAGS) $(JSON_CFLAGS) $(CLI11_CFLAGS) \
  $(HIGHWAY_CFLAGS) $(UV_CFLAGS) $(TIFF_CFLAGS) $(JPEG_CFLAGS) $(EXIF_CFLAGS) $(QPDF_CFLAGS) \
  $(ZLIB_CFLAGS) $(PNG_CFLAGS) $(ICU_CFLAGS) $(GTEST_CFLAGS)
AM_CFLAGS = -Wall -Wextra $(WERROR_FLAGS)
AM_CXXFLAGS = $(AM_CFLAGS) -pthread $(EXACT_CXXFLAGS) $(SYSTEM_CXXFLAGS)
# GCC 12 warns wrongly of its own AVX-512 header. Highway's pragma against that is lost with -flto.
AM_LDFLAGS = -Wno-uninitialized -Wno-maybe-uninitialized

bin_PROGRAMS =
check_DATA =
check_LTLIBRARIES =
check_PROGRAMS =
noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
CLEANFILES =
# Only for a file that build-aux/list-sources does not find.
EXTRA_DIST =
EXTRA_PROGRAMS =
KERNEL_FILES =
# What clang-tidy needs beyond AM_CPPFLAGS, for sources with flags of their own.
LINT_CPPFLAGS =
TESTS =
# Test programs that tests/oclgrind.sh also runs, on their cases named *OnOclgrind*.
OCLGRIND_TESTS =
# Test programs that build-aux/check-matrix also runs under ASan and UBSan, and for other CPUs under
# qemu-user, without a device.
UNIT_TESTS =

if ENABLE_OPENCL
include common/local.mk
include opencl/oclkernels/local.mk
include opencl/runtime/local.mk
include opencl/image/local.mk
include opencl/stages/local.mk
include opencl/decoding/local.mk
include opencl/layout/images.mk
include opencl/layout/blobs.mk
include opencl/network/local.mk
include opencl/lines/local.mk
include opencl/beam/local.mk
include opencl/training/local.mk
include opencl/native/local.mk
include opencl/server/local.mk
include opencl/local.mk
include tool/local.mk
endif

include build-aux/local.mk
include tests/local.mk
