# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/draw_page
%C%_draw_page_SOURCES = %D%/draw_page.cpp tool/sample/sample_page.cpp
%C%_draw_page_LDADD = $(LEPTONICA_LIBS)

if ENABLE_OPENCL
if HAVE_GTEST
check_LTLIBRARIES += %D%/libsupport.la
%C%_libsupport_la_SOURCES = %D%/device.cpp %D%/main.cpp
endif
endif

# A GoogleTest program links what it tests, and then these.
TEST_LIBS = %D%/libsupport.la opencl/runtime/libruntime.la $(GTEST_LIBS)
