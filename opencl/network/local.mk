# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libnetwork.la
%C%_libnetwork_la_SOURCES = \
  %D%/arithmetic.cpp \
  %D%/arrays.cpp \
  %D%/batch.cpp \
  %D%/batcher.cpp \
  %D%/host_rounding.cpp \
  %D%/model.cpp \
  %D%/runner.cpp \
  %D%/samples.cpp \
  %D%/self_test.cpp \
  %D%/twin.cpp \
  %D%/variants.cpp \
  %D%/weights.cpp

KERNEL_FILES += \
  opencl/oclkernels/convolution.cl \
  opencl/oclkernels/exp.cl \
  opencl/oclkernels/lstm.cl \
  opencl/oclkernels/network.cl \
  opencl/oclkernels/products.cl \
  opencl/oclkernels/resident_lstm.cl \
  opencl/oclkernels/softmax.cl
$(%C%_libnetwork_la_OBJECTS): $(EMBEDDED_KERNELS)
