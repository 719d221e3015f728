# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/books.sh %D%/calls.sh %D%/cores.sh %D%/failures.sh %D%/folders.sh %D%/images.sh \
  %D%/keeping.sh %D%/kills.sh %D%/pdf_reading.sh %D%/pdf_writing.sh %D%/privacy.sh %D%/report.sh \
  %D%/resident.sh %D%/resume.sh %D%/scale.sh
if ENABLE_SERVER
TESTS += %D%/devices.sh
endif
