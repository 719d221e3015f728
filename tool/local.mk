# SPDX-License-Identifier: Apache-2.0

bin_PROGRAMS += %D%/tesseract-opencl
%C%_tesseract_opencl_SOURCES = \
  %D%/base/common.cpp \
  %D%/base/library.cpp \
  %D%/base/output_digest.cpp \
  %D%/base/printing.cpp \
  %D%/base/programs.cpp \
  %D%/base/stage_times.cpp \
  %D%/base/tesseract.cpp \
  %D%/base/tesseract_options.cpp \
  %D%/batch/bare_scans.cpp \
  %D%/batch/batch.cpp \
  %D%/batch/contents.cpp \
  %D%/batch/draft.cpp \
  %D%/batch/file_list.cpp \
  %D%/batch/inputs.cpp \
  %D%/batch/journal.cpp \
  %D%/batch/outcome.cpp \
  %D%/batch/page_images.cpp \
  %D%/batch/pdf_pages.cpp \
  %D%/batch/plan.cpp \
  %D%/batch/poppler.cpp \
  %D%/batch/progress.cpp \
  %D%/batch/reading.cpp \
  %D%/batch/recipe.cpp \
  %D%/batch/run.cpp \
  %D%/batch/servers.cpp \
  %D%/batch/workspace.cpp \
  %D%/bench/bench.cpp \
  %D%/bench/bench_jobs.cpp \
  %D%/bench/bench_pages.cpp \
  %D%/bench/bench_training.cpp \
  %D%/bench/stock_variables.cpp \
  %D%/chart/chart.cpp \
  %D%/devices/devices.cpp \
  %D%/doctor/doctor.cpp \
  %D%/main.cpp \
  %D%/profile/profile.cpp \
  %D%/sample/sample.cpp \
  %D%/sample/sample_page.cpp \
  %D%/selftest/selftest.cpp
man1_MANS = %D%/tesseract-opencl.1
man7_MANS = %D%/tesseract-opencl-variables.7

# Bash looks for a file with the command's name.
bashcompletion_DATA = %D%/completion/tesseract-opencl
CLEANFILES += $(bashcompletion_DATA)
%D%/completion/tesseract-opencl: %D%/tesseract-opencl.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $(srcdir)/%D%/tesseract-opencl.bash $@

%C%_tesseract_opencl_LDADD =
if ENABLE_SERVER
%C%_tesseract_opencl_SOURCES += %D%/serve/serve.cpp
%C%_tesseract_opencl_LDADD += opencl/server/libserver.la
endif
%C%_tesseract_opencl_LDADD += opencl/libmodule.la

if OS_WINDOWS
%C%_tesseract_opencl_SOURCES += %D%/batch/system_windows.cpp %D%/base/programs_windows.cpp
%C%_tesseract_opencl_LDADD += %D%/manifest.$(OBJEXT)
CLEANFILES += %D%/manifest.$(OBJEXT)
%D%/manifest.$(OBJEXT): %D%/tesseract-opencl.manifest
	$(AM_V_GEN)echo '1 24 "$(srcdir)/%D%/tesseract-opencl.manifest"' | $(WINDRES) -J rc -O coff -o $@
else
%C%_tesseract_opencl_SOURCES += %D%/batch/system_posix.cpp %D%/base/programs_posix.cpp
endif
