# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/api.sh %D%/apply_series.sh %D%/bad_input.sh %D%/corpus.sh %D%/decoding.sh \
  %D%/images.sh %D%/interface.sh %D%/layouts.sh %D%/leptonica.sh %D%/lines.sh %D%/loading.sh \
  %D%/models.sh %D%/native.sh %D%/omissions.sh %D%/random.sh %D%/series.sh \
  %D%/shortcuts.sh %D%/start.sh %D%/variables.sh

if WITH_TESSERACT
check_LTLIBRARIES += %D%/altered_module.la
%C%_altered_module_la_SOURCES = %D%/altered_module.cpp
%C%_altered_module_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)

check_LTLIBRARIES += %D%/other_leptonica.la
%C%_other_leptonica_la_SOURCES = %D%/other_leptonica.cpp
%C%_other_leptonica_la_LDFLAGS = -module -avoid-version -shared -rpath $(libdir)

check_PROGRAMS += %D%/api_caller
%C%_api_caller_SOURCES = %D%/api_caller.cpp
%C%_api_caller_CPPFLAGS = $(PATCHED_CPPFLAGS) $(AM_CPPFLAGS)
%C%_api_caller_LDFLAGS = -no-install
%C%_api_caller_LDADD = $(PATCHED_LIBS)
$(%C%_api_caller_OBJECTS): $(TESSERACT_READY)

check_PROGRAMS += %D%/hard_layouts
%C%_hard_layouts_SOURCES = %D%/hard_layouts.cpp tool/sample/sample_page.cpp
%C%_hard_layouts_CPPFLAGS = $(PATCHED_CPPFLAGS) $(AM_CPPFLAGS)
%C%_hard_layouts_LDFLAGS = -no-install
%C%_hard_layouts_LDADD = $(PATCHED_LIBS)
$(%C%_hard_layouts_OBJECTS): $(TESSERACT_READY)

check_PROGRAMS += %D%/random_cases
%C%_random_cases_SOURCES = %D%/random_cases.cpp %D%/random_page.cpp
%C%_random_cases_CPPFLAGS = $(PATCHED_CPPFLAGS) $(AM_CPPFLAGS)
%C%_random_cases_LDFLAGS = -no-install
%C%_random_cases_LDADD = $(PATCHED_LIBS)
$(%C%_random_cases_OBJECTS): $(TESSERACT_READY)
endif
