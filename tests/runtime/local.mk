# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/runtime_test
TESTS += %D%/runtime_test
UNIT_TESTS += %D%/runtime_test
%C%_runtime_test_SOURCES = \
  %D%/cache_test.cpp \
  %D%/fuzz_test.cpp \
  %D%/pacer_test.cpp \
  %D%/settings_test.cpp \
  %D%/device_test.cpp
%C%_runtime_test_LDADD = opencl/libmodule.la $(TEST_LIBS)
