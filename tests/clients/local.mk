# SPDX-License-Identifier: Apache-2.0

if ENABLE_SERVER
TESTS += %D%/c_api.sh %D%/ocrmypdf.sh %D%/parallel.sh %D%/pytesseract.sh %D%/tesserocr.sh
endif
TESTS += %D%/ocrmypdf_plugin.sh
EXTRA_DIST += %D%/use_c_api.c
