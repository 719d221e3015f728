# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/module_test %D%/variables.sh
check_PROGRAMS += %D%/module_test %D%/table_caller

UNIT_TESTS += %D%/module_test
%C%_module_test_SOURCES = \
  %D%/auto_test.cpp \
  %D%/named_test.cpp \
  %D%/profile_test.cpp \
  %D%/sampler_test.cpp \
  %D%/selection_test.cpp
%C%_module_test_LDADD = tests/support/libsupport.la tool/libbase.la opencl/libmodule.la $(GTEST_LIBS)

%C%_table_caller_SOURCES = %D%/table_caller.cpp
%C%_table_caller_LDADD = opencl/libmodule.la
