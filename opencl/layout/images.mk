# SPDX-License-Identifier: Apache-2.0
#
# The stages that make a page's flat model from its pixels.

opencl_stages_libstages_la_SOURCES += \
  %D%/binary_page.cpp \
  %D%/bitmap.cpp \
  %D%/components.cpp \
  %D%/line_masks.cpp \
  %D%/long_runs.cpp \
  %D%/nesting.cpp \
  %D%/outlines.cpp \
  %D%/pictures.cpp \
  %D%/rule_stages.cpp \
  %D%/rules.cpp \
  %D%/sparse_image.cpp \
  %D%/stroke_widths.cpp \
  %D%/tracing.cpp

KERNEL_FILES += \
  opencl/oclkernels/binary_page.cl \
  opencl/oclkernels/line_masks.cl \
  opencl/oclkernels/outlines.cl \
  opencl/oclkernels/stroke_widths.cl
