# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/stages_test
TESTS += %D%/stages_test
OCLGRIND_TESTS += %D%/stages_test
UNIT_TESTS += %D%/stages_test
%C%_stages_test_SOURCES = %D%/boxes_test.cpp %D%/shapes_test.cpp %D%/stages_test.cpp
%C%_stages_test_LDADD = opencl/server/libserver.la opencl/libmodule.la $(TEST_LIBS)
