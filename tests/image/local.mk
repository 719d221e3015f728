# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/image_test
TESTS += %D%/image_test
OCLGRIND_TESTS += %D%/image_test
UNIT_TESTS += %D%/image_test
%C%_image_test_SOURCES = \
  %D%/harness.cpp \
  %D%/host_test.cpp \
  %D%/lane_test.cpp \
  %D%/page_test.cpp \
  %D%/stages_test.cpp
%C%_image_test_LDADD = opencl/image/libimage.la $(TEST_LIBS)
$(%C%_image_test_OBJECTS): $(EMBEDDED_KERNELS)
