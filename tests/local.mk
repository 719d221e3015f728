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
include tests/batch/local.mk
include tests/clients/local.mk
include tests/tool/local.mk
if HAVE_GTEST
TESTS += tests/oclgrind.sh
include tests/decoding/local.mk
include tests/faults/local.mk
include tests/glue/local.mk
include tests/image/local.mk
include tests/module/local.mk
include tests/native/local.mk
include tests/network/local.mk
include tests/runtime/local.mk
include tests/stages/local.mk
include tests/training/local.mk
if ENABLE_SERVER
include tests/server/local.mk
endif
endif
endif

# Automake's own summary counts programs, and does not say why one was skipped.
check-summary:
if !ENABLE_OPENCL
	@echo "SKIP: the tests of the module and the tool: they need --enable-opencl"
endif
if !HAVE_GTEST
	@echo "SKIP: the unit tests: they need GoogleTest"
endif
if !WITH_TESSERACT
	@echo "SKIP: the end-to-end tests: they need --with-tesseract-source"
endif
	@$(srcdir)/build-aux/summarize-tests $(TEST_LOGS:.log=.trs)

check-local: check-TESTS
	@$(MAKE) $(AM_MAKEFLAGS) --no-print-directory check-summary

# Builds and runs a part of the tests, as in: make check-only ONLY='tests/image/* tests/e2e/*'
# A script gets the programs of its directory built too.
check-only:
	@set -f; only='$(ONLY)'; \
	pick() { for file; do for pattern in $$only tests/support/*; do \
	  case $$file in $$pattern) echo "$$file"; break;; esac; done; done; }; \
	tests=$$(pick $(TESTS) | xargs); \
	for test in $$tests; do case $$test in *.sh) only="$$only $${test%/*}/*";; esac; done; \
	$(MAKE) $(AM_MAKEFLAGS) check TESTS="$$tests" \
	  check_PROGRAMS="$$(pick $(check_PROGRAMS) | xargs)" \
	  check_LTLIBRARIES="$$(pick $(check_LTLIBRARIES) | xargs)"

.PHONY: check-only check-summary
