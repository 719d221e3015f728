# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/docs.sh %D%/installers.sh %D%/scripts.sh %D%/sources.sh
if ENABLE_OPENCL
TESTS += %D%/install.sh
endif
if WITH_TESSERACT
TESTS += %D%/abi.sh %D%/layouts.sh %D%/moved.sh %D%/training.sh
endif
