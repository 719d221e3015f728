# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/native_test
TESTS += %D%/native_test
UNIT_TESTS += %D%/native_test
%C%_native_test_SOURCES = %D%/native_test.cpp
%C%_native_test_LDADD = $(NATIVE_LIBS) $(TEST_LIBS)

# Built only when asked for by name. It needs Google Benchmark, and oneDNN as the yardstick.
EXTRA_PROGRAMS += %D%/native_benchmark
%C%_native_benchmark_SOURCES = %D%/native_benchmark.cpp
%C%_native_benchmark_LDADD = $(NATIVE_LIBS) \
  opencl/runtime/libruntime.la $(BENCHMARK_LIBS) -ldnnl
