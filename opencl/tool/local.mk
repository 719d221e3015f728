# SPDX-License-Identifier: Apache-2.0

if !OS_WINDOWS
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
  %D%/batch/system_posix.cpp \
  %D%/batch/workspace.cpp \
  %D%/bench.cpp \
  %D%/bench_jobs.cpp \
  %D%/bench_pages.cpp \
  %D%/bench_training.cpp \
  %D%/chart.cpp \
  %D%/common.cpp \
  %D%/devices.cpp \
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

if ENABLE_SERVER
%C%_tesseract_opencl_SOURCES += %D%/serve.cpp
%C%_tesseract_opencl_LDADD = opencl/server/libserver.la opencl/libmodule.la
else
%C%_tesseract_opencl_LDADD = opencl/libmodule.la
endif
endif
