# SPDX-License-Identifier: Apache-2.0

opencl_stages_libstages_la_SOURCES += \
  %D%/arrays.cpp \
  %D%/cut.cpp \
  %D%/on_device.cpp \
  %D%/on_host.cpp \
  %D%/reading.cpp \
  %D%/scaling.cpp \
  %D%/stage.cpp

KERNEL_FILES += opencl/oclkernels/lines.cl
