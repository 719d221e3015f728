# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libimage.la
%C%_libimage_la_SOURCES = \
  %D%/arrays.cpp \
  %D%/bands.cpp \
  %D%/grey.cpp \
  %D%/job.cpp \
  %D%/kept_images.cpp \
  %D%/known_answers.cpp \
  %D%/otsu.cpp \
  %D%/pack.cpp \
  %D%/samples.cpp \
  %D%/sauvola.cpp \
  %D%/stages.cpp \
  %D%/threshold.cpp \
  %D%/tiled_otsu.cpp \
  %D%/work.cpp
%C%_libimage_la_LIBADD = $(LEPTONICA_LIBS)
$(%C%_libimage_la_OBJECTS): $(EMBEDDED_KERNELS)

KERNEL_FILES += \
  opencl/oclkernels/grey.cl \
  opencl/oclkernels/histogram.cl \
  opencl/oclkernels/pack.cl \
  opencl/oclkernels/sauvola.cl \
  opencl/oclkernels/threshold.cl \
  opencl/oclkernels/tiled_otsu.cl
