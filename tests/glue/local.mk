# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/threads_test
TESTS += %D%/threads_test
UNIT_TESTS += %D%/threads_test
%C%_threads_test_SOURCES = %D%/glue.cpp %D%/limits_test.cpp %D%/threads_test.cpp
%C%_threads_test_LDADD = $(TEST_LIBS) $(LEPTONICA_LIBS)

if WITH_TREE
check_PROGRAMS += %D%/stand_ins_test
TESTS += %D%/stand_ins_test
%C%_stand_ins_test_SOURCES = %D%/beam_test.cpp %D%/grids_test.cpp %D%/layout_test.cpp %D%/legacy_test.cpp
%C%_stand_ins_test_SOURCES += %D%/cutting_test.cpp %D%/model_test.cpp
%C%_stand_ins_test_CPPFLAGS = $(TREE_CPPFLAGS) $(AM_CPPFLAGS)
%C%_stand_ins_test_LDFLAGS = $(TREE_LINK_FLAGS)
%C%_stand_ins_test_LDADD = opencl/beam/libbeam.la $(TEST_LIBS) $(TREE_LIBS)
$(%C%_stand_ins_test_OBJECTS): $(TESSERACT_READY)

check_PROGRAMS += %D%/network_bits_test
TESTS += %D%/network_bits_test
%C%_network_bits_test_SOURCES = %D%/network_bits_test.cpp %D%/training_bits_test.cpp
%C%_network_bits_test_CPPFLAGS = $(TREE_CPPFLAGS) $(AM_CPPFLAGS)
%C%_network_bits_test_LDFLAGS = $(TREE_LINK_FLAGS)
%C%_network_bits_test_LDADD = $(NATIVE_LIBS) \
  $(TEST_LIBS) $(TREE_LIBS)
$(%C%_network_bits_test_OBJECTS): $(TESSERACT_READY)
endif
