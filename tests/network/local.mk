# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/network_test
TESTS += %D%/network_test
OCLGRIND_TESTS += %D%/network_test
UNIT_TESTS += %D%/network_test
%C%_network_test_SOURCES = %D%/batcher_test.cpp %D%/model_test.cpp %D%/runner_test.cpp
%C%_network_test_LDADD = opencl/network/libnetwork.la $(TEST_LIBS)

# Built only when asked for by name. It needs Google Benchmark.
EXTRA_PROGRAMS += %D%/network_benchmark
%C%_network_benchmark_SOURCES = %D%/network_benchmark.cpp
%C%_network_benchmark_LDADD = opencl/network/libnetwork.la $(TEST_LIBS) $(BENCHMARK_LIBS)
