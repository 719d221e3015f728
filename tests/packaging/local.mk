# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/scripts.sh %D%/sources.sh
if ENABLE_OPENCL
TESTS += %D%/install.sh
endif
if WITH_TESSERACT
TESTS += %D%/abi.sh
endif
