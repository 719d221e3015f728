# SPDX-License-Identifier: Apache-2.0
#
# A directory of stages adds its sources to this library, and its kernels to KERNEL_FILES.

noinst_LTLIBRARIES += %D%/libstages.la
%C%_libstages_la_SOURCES = %D%/array_stage.cpp %D%/stage_work.cpp
%C%_libstages_la_LIBADD = $(LEPTONICA_LIBS)
$(%C%_libstages_la_OBJECTS): $(EMBEDDED_KERNELS)
