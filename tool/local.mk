# SPDX-License-Identifier: Apache-2.0

# Files and processes, which tests use too.
noinst_LTLIBRARIES += %D%/libbase.la
%C%_libbase_la_SOURCES = \
  %D%/base/files.cpp \
  %D%/base/letters.cpp \
  %D%/base/process.cpp \
  %D%/base/programs.cpp \
  %D%/base/run.cpp \
  %D%/base/scratch.cpp
%C%_libbase_la_LIBADD = $(UV_LIBS)

bin_PROGRAMS += %D%/tesseract-opencl
%C%_tesseract_opencl_SOURCES = \
  %D%/base/command.cpp \
  %D%/base/common.cpp \
  %D%/base/library.cpp \
  %D%/base/output_digest.cpp \
  %D%/base/printing.cpp \
  %D%/base/stage_times.cpp \
  %D%/base/status_line.cpp \
  %D%/base/svg.cpp \
  %D%/base/tesseract.cpp \
  %D%/base/tesseract_options.cpp \
  %D%/batch/batch.cpp \
  %D%/batch/books.cpp \
  %D%/batch/document.cpp \
  %D%/batch/file_list.cpp \
  %D%/batch/formats/pages.cpp \
  %D%/batch/formats/words.cpp \
  %D%/batch/formats/writers.cpp \
  %D%/batch/image/header.cpp \
  %D%/batch/image/image_file.cpp \
  %D%/batch/image/jpeg.cpp \
  %D%/batch/image/pixels.cpp \
  %D%/batch/image/tiff.cpp \
  %D%/batch/image/vips.cpp \
  %D%/batch/inputs.cpp \
  %D%/batch/lanes.cpp \
  %D%/batch/option_digests.cpp \
  %D%/batch/outcome.cpp \
  %D%/batch/outputs.cpp \
  %D%/batch/page_reader.cpp \
  %D%/batch/plan.cpp \
  %D%/batch/progress.cpp \
  %D%/batch/reading.cpp \
  %D%/batch/recipe.cpp \
  %D%/batch/report.cpp \
  %D%/batch/review.cpp \
  %D%/batch/servers.cpp \
  %D%/batch/source.cpp \
  %D%/batch/store/draft.cpp \
  %D%/batch/store/journal.cpp \
  %D%/batch/store/publisher.cpp \
  %D%/batch/store/readers.cpp \
  %D%/batch/store/workspace.cpp \
  %D%/batch/turning.cpp \
  %D%/batch/typed_text.cpp \
  %D%/batch/workers.cpp \
  %D%/bench/bench.cpp \
  %D%/bench/bench_jobs.cpp \
  %D%/bench/bench_pages.cpp \
  %D%/bench/bench_register.cpp \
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

%C%_tesseract_opencl_LDADD = %D%/libbase.la $(TIFF_LIBS) $(JPEG_LIBS) $(EXIF_LIBS)
if HAVE_QPDF
%C%_tesseract_opencl_SOURCES += \
  %D%/batch/pdf/content.cpp \
  %D%/batch/pdf/drawing.cpp \
  %D%/batch/pdf/excerpt.cpp \
  %D%/batch/pdf/images.cpp \
  %D%/batch/pdf/objects.cpp \
  %D%/batch/pdf/pdf_document.cpp \
  %D%/batch/pdf/poppler.cpp \
  %D%/batch/pdf/rendering.cpp \
  %D%/batch/pdf/searchable.cpp \
  %D%/batch/pdf/visible_words.cpp
%C%_tesseract_opencl_LDADD += $(QPDF_LIBS)
else
%C%_tesseract_opencl_SOURCES += %D%/batch/pdf/absent.cpp
endif
if HAVE_ICU
%C%_tesseract_opencl_SOURCES += \
  %D%/train/alphabet.cpp \
  %D%/train/course.cpp \
  %D%/train/job.cpp \
  %D%/train/lstmf.cpp \
  %D%/train/outputs.cpp \
  %D%/train/programs.cpp \
  %D%/train/recipe.cpp \
  %D%/train/schedule.cpp \
  %D%/train/state.cpp \
  %D%/train/summary.cpp \
  %D%/train/train.cpp \
  %D%/train/traineddata.cpp \
  %D%/train/trainer.cpp \
  %D%/train/truth.cpp \
  %D%/train/unicode.cpp
%C%_tesseract_opencl_LDADD += $(ICU_LIBS)
else
%C%_tesseract_opencl_SOURCES += %D%/train/absent.cpp
endif
if ENABLE_SERVER
%C%_tesseract_opencl_SOURCES += %D%/serve/serve.cpp
endif
%C%_tesseract_opencl_LDADD += opencl/server/libserver.la opencl/libmodule.la

if OS_WINDOWS
%C%_libbase_la_SOURCES += %D%/base/system_windows.cpp
%C%_tesseract_opencl_SOURCES += %D%/batch/store/readers_windows.cpp
%C%_tesseract_opencl_LDADD += %D%/manifest.$(OBJEXT)
CLEANFILES += %D%/manifest.$(OBJEXT)
%D%/manifest.$(OBJEXT): %D%/tesseract-opencl.manifest
	$(AM_V_GEN)echo '1 24 "$(srcdir)/%D%/tesseract-opencl.manifest"' | $(WINDRES) -J rc -O coff -o $@
else
%C%_libbase_la_SOURCES += %D%/base/system_posix.cpp
%C%_tesseract_opencl_SOURCES += %D%/batch/store/readers_posix.cpp
endif
