# SPDX-License-Identifier: Apache-2.0

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = . ./tests/env.sh; export OCLGRIND_TESTS='$(OCLGRIND_TESTS)';

include tests/support/local.mk
include tests/e2e/local.mk
include tests/packaging/local.mk
include tests/pages/local.mk
include tests/upstream/local.mk

if ENABLE_OPENCL
include tests/clients/local.mk
include tests/tool/local.mk
if HAVE_GTEST
include tests/faults/local.mk
include tests/glue/local.mk
include tests/image/local.mk
include tests/module/local.mk
include tests/network/local.mk
include tests/runtime/local.mk
if ENABLE_SERVER
include tests/server/local.mk
endif
endif
endif
