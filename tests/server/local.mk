# SPDX-License-Identifier: Apache-2.0

check_LTLIBRARIES += %D%/libfixture.la
%C%_libfixture_la_SOURCES = %D%/fixture.cpp
SERVER_TEST_LIBS = %D%/libfixture.la opencl/server/libserver.la opencl/libmodule.la $(TEST_LIBS)

# The last two skip without root and without a device.
check_PROGRAMS += %D%/server_test %D%/peer_test %D%/engine_test
TESTS += %D%/server_test %D%/peer_test %D%/engine_test
UNIT_TESTS += %D%/server_test
%C%_server_test_SOURCES = %D%/calls_test.cpp %D%/connection_test.cpp %D%/protocol_test.cpp
%C%_server_test_LDADD = $(SERVER_TEST_LIBS)
%C%_peer_test_SOURCES = %D%/peer_test.cpp
%C%_peer_test_LDADD = $(SERVER_TEST_LIBS)
%C%_engine_test_SOURCES = %D%/engine_test.cpp
%C%_engine_test_LDADD = $(SERVER_TEST_LIBS)

check_PROGRAMS += %D%/bad_peer
%C%_bad_peer_SOURCES = %D%/bad_peer.cpp
%C%_bad_peer_LDADD = opencl/server/libserver.la opencl/libmodule.la

TESTS += %D%/no_setup.sh %D%/serve.sh %D%/tesseract.sh
$(%C%_server_test_OBJECTS): $(EMBEDDED_KERNELS)
