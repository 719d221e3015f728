# SPDX-License-Identifier: Apache-2.0
#
# What the module, the tool and the glue all need. apply-series copies it into Tesseract.

noinst_LTLIBRARIES += %D%/libcommon.la
%C%_libcommon_la_SOURCES = %D%/control_groups.cpp %D%/ending.cpp %D%/languages.cpp \
  %D%/resources.cpp %D%/settings.cpp
