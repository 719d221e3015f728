# SPDX-License-Identifier: Apache-2.0
#
# The stages that make a page's flat model from its pixels.

opencl_stages_libstages_la_SOURCES += \
  %D%/binary_page.cpp \
  %D%/bitmap.cpp \
  %D%/components.cpp \
  %D%/leptonica_probe.cpp \
  %D%/line_masks.cpp \
  %D%/long_runs.cpp \
  %D%/nesting.cpp \
  %D%/noise.cpp \
  %D%/outlines.cpp \
  %D%/pictures.cpp \
  %D%/rule_kernels.cpp \
  %D%/rule_stages.cpp \
  %D%/rules.cpp \
  %D%/sample_page.cpp \
  %D%/sparse_image.cpp \
  %D%/stroke_widths.cpp \
  %D%/tracing.cpp \
  %D%/word_kernels.cpp

KERNEL_FILES += \
  opencl/oclkernels/binary_page.cl \
  opencl/oclkernels/components.cl \
  opencl/oclkernels/line_masks.cl \
  opencl/oclkernels/noise.cl \
  opencl/oclkernels/outlines.cl \
  opencl/oclkernels/pictures.cl \
  opencl/oclkernels/rules.cl \
  opencl/oclkernels/stroke_widths.cl \
  opencl/oclkernels/word_images.cl
