# SPDX-License-Identifier: Apache-2.0

bin_PROGRAMS += %D%/tesseract-opencl
%C%_tesseract_opencl_SOURCES = \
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
  %D%/bench.cpp \
  %D%/bench_jobs.cpp \
  %D%/bench_pages.cpp \
  %D%/bench_training.cpp \
  %D%/chart.cpp \
  %D%/common.cpp \
  %D%/devices.cpp \
  %D%/doctor.cpp \
  %D%/library.cpp \
  %D%/main.cpp \
  %D%/output_digest.cpp \
  %D%/printing.cpp \
  %D%/profile.cpp \
  %D%/programs.cpp \
  %D%/sample.cpp \
  %D%/sample_page.cpp \
  %D%/selftest.cpp \
  %D%/stage_times.cpp \
  %D%/stock_variables.cpp \
  %D%/tesseract.cpp \
  %D%/tesseract_options.cpp
man1_MANS = %D%/tesseract-opencl.1
man7_MANS = %D%/tesseract-opencl-variables.7

# Bash looks for a file with the command's name.
bashcompletion_DATA = %D%/completion/tesseract-opencl
CLEANFILES += $(bashcompletion_DATA)
%D%/completion/tesseract-opencl: %D%/tesseract-opencl.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $(srcdir)/%D%/tesseract-opencl.bash $@

%C%_tesseract_opencl_LDADD =
if ENABLE_SERVER
%C%_tesseract_opencl_SOURCES += %D%/serve.cpp
%C%_tesseract_opencl_LDADD += opencl/server/libserver.la
endif
%C%_tesseract_opencl_LDADD += opencl/libmodule.la

if OS_WINDOWS
%C%_tesseract_opencl_SOURCES += %D%/batch/system_windows.cpp %D%/programs_windows.cpp
%C%_tesseract_opencl_LDADD += %D%/manifest.$(OBJEXT)
CLEANFILES += %D%/manifest.$(OBJEXT)
%D%/manifest.$(OBJEXT): %D%/tesseract-opencl.manifest
	$(AM_V_GEN)echo '1 24 "$(srcdir)/%D%/tesseract-opencl.manifest"' | $(WINDRES) -J rc -O coff -o $@
else
%C%_tesseract_opencl_SOURCES += %D%/batch/system_posix.cpp %D%/programs_posix.cpp
endif
