# SPDX-License-Identifier: Apache-2.0

opencl_stages_libstages_la_SOURCES += \
  %D%/jpeg.cpp \
  %D%/png.cpp \
  %D%/png_filters.cpp \
  %D%/stage.cpp \
  %D%/tiff.cpp
opencl_stages_libstages_la_LIBADD += $(JPEG_LIBS) $(PNG_LIBS) $(TIFF_LIBS) $(ZLIB_LIBS)
