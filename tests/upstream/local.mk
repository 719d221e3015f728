# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/unit_tests.sh
