# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libnative.la
%C%_libnative_la_SOURCES = \
  %D%/avx2.cpp \
  %D%/avx512.cpp \
  %D%/instruction_sets.cpp \
  %D%/learner.cpp \
  %D%/native_backend.cpp \
  %D%/neon.cpp \
  %D%/network.cpp \
  %D%/packing.cpp \
  %D%/product.cpp \
  %D%/sse4.cpp \
  %D%/taps.cpp

NATIVE_LIBS = %D%/libnative.la opencl/training/libtraining.la opencl/network/libnetwork.la \
  opencl/stages/libstages.la opencl/image/libimage.la
