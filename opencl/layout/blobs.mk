# SPDX-License-Identifier: Apache-2.0

opencl_stages_libstages_la_SOURCES += \
  %D%/box_cells.cpp \
  %D%/neighbours.cpp \
  %D%/pitch_cells.cpp \
  %D%/pitch_votes.cpp \
  %D%/projection.cpp \
  %D%/row_projection.cpp \
  %D%/rule_edges.cpp \
  %D%/tab_candidates.cpp

KERNEL_FILES += \
  include/tessocl/blobs.h \
  opencl/oclkernels/box_cells.cl \
  opencl/oclkernels/neighbours.cl \
  opencl/oclkernels/projection.cl \
  opencl/oclkernels/tab_candidates.cl
