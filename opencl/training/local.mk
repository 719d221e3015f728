# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libtraining.la
%C%_libtraining_la_SOURCES = \
  %D%/batch.cpp \
  %D%/ctc.cpp \
  %D%/kernels.cpp \
  %D%/plan.cpp \
  %D%/runner.cpp \
  %D%/samples.cpp \
  %D%/shapes.cpp \
  %D%/stages.cpp \
  %D%/team.cpp \
  %D%/twin.cpp

KERNEL_FILES += \
  opencl/oclkernels/training.cl \
  opencl/oclkernels/training_ctc.cl \
  opencl/oclkernels/training_lstm.cl \
  opencl/oclkernels/training_spread.cl \
  opencl/oclkernels/training_steps.cl \
  opencl/oclkernels/training_update.cl
$(%C%_libtraining_la_OBJECTS): $(EMBEDDED_KERNELS)
