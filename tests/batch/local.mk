# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/calls.sh %D%/cores.sh %D%/failures.sh %D%/folders.sh %D%/kills.sh %D%/pdfs.sh \
  %D%/resume.sh %D%/scale.sh
if ENABLE_SERVER
TESTS += %D%/devices.sh
endif
