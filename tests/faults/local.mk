# SPDX-License-Identifier: Apache-2.0

# -rpath makes libtool build a shared object, though none is installed.
FAULT_PLUGIN_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)/%D%

check_LTLIBRARIES += %D%/fault_layer.la %D%/stub_driver.la %D%/libjob.la
%C%_fault_layer_la_SOURCES = %D%/disguise.cpp %D%/fault_layer.cpp
%C%_fault_layer_la_LDFLAGS = $(FAULT_PLUGIN_LDFLAGS)
%C%_stub_driver_la_SOURCES = %D%/stub_driver.cpp
%C%_stub_driver_la_LDFLAGS = $(FAULT_PLUGIN_LDFLAGS)
%C%_libjob_la_SOURCES = %D%/job.cpp

check_PROGRAMS += %D%/faults_test %D%/run_job
%C%_faults_test_SOURCES = %D%/odd_device_test.cpp %D%/stages_test.cpp %D%/sweep_test.cpp %D%/trial.cpp
%C%_faults_test_LDADD = %D%/libjob.la opencl/server/libserver.la opencl/libmodule.la $(TEST_LIBS)
%C%_run_job_SOURCES = %D%/run_job.cpp
%C%_run_job_LDADD = %D%/libjob.la opencl/libmodule.la

check_PROGRAMS += %D%/enlarge %D%/programs
%C%_enlarge_SOURCES = %D%/enlarge.cpp
%C%_enlarge_LDADD = $(LEPTONICA_LIBS)
%C%_programs_SOURCES = %D%/programs.cpp
%C%_programs_LDADD = opencl/libmodule.la
$(%C%_programs_OBJECTS): $(EMBEDDED_KERNELS)

if WITH_TESSERACT
check_PROGRAMS += %D%/embedder
%C%_embedder_SOURCES = %D%/embedder.cpp
%C%_embedder_CPPFLAGS = $(PATCHED_CPPFLAGS) $(LEPTONICA_CFLAGS)
%C%_embedder_LDFLAGS = -no-install
%C%_embedder_LDADD = $(PATCHED_LIBS)
$(%C%_embedder_OBJECTS): $(TESSERACT_READY)
endif

TESTS += \
  %D%/callers.sh \
  %D%/crashes.sh \
  %D%/drivers.sh \
  %D%/failures.sh \
  %D%/faults_test \
  %D%/files.sh \
  %D%/sizes.sh \
  %D%/stuck.sh \
  %D%/variants.sh
