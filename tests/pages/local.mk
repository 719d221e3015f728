# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/bad_pages.sh %D%/documents.sh %D%/library.sh %D%/limits.sh %D%/order.sh \
  %D%/orientation.sh %D%/races.sh %D%/scale.sh %D%/spare_time.sh

if WITH_TESSERACT
check_LTLIBRARIES += %D%/probe.la
%C%_probe_la_SOURCES = %D%/probe.cpp
%C%_probe_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)

check_PROGRAMS += %D%/caller
%C%_caller_SOURCES = %D%/caller.cpp
%C%_caller_CPPFLAGS = $(PATCHED_CPPFLAGS)
%C%_caller_LDFLAGS = -no-install
%C%_caller_LDADD = $(PATCHED_LIBS)
$(%C%_caller_OBJECTS): $(TESSERACT_READY)
endif
