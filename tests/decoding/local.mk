# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/decoding_test
TESTS += %D%/decoding_test
UNIT_TESTS += %D%/decoding_test
%C%_decoding_test_SOURCES = %D%/decoding_test.cpp
%C%_decoding_test_LDADD = opencl/libmodule.la $(TEST_LIBS)
