# SPDX-License-Identifier: Apache-2.0
#
# The Tesseract builds, the release tarball and the linters.

# What links to the patched Tesseract lists this among its objects' prerequisites.
TESSERACT_READY =
PATCHED_CPPFLAGS = -isystem $(TESSERACT_PREFIX)/include
PATCHED_LIBS = -L$(TESSERACT_PREFIX)/lib -R$(TESSERACT_PREFIX)/lib -ltesseract $(LEPTONICA_LIBS)
# For tests of Tesseract's internals, under the conditional WITH_TREE.
TREE_CPPFLAGS = $(PATCHED_CPPFLAGS) -DHAVE_CONFIG_H -isystem $(TESSERACT_TREE_BUILD)/include \
  -isystem $(TESSERACT_TREE)/src/api -isystem $(TESSERACT_TREE)/src/arch \
  -isystem $(TESSERACT_TREE)/src/ccmain -isystem $(TESSERACT_TREE)/src/ccstruct \
  -isystem $(TESSERACT_TREE)/src/ccutil -isystem $(TESSERACT_TREE)/src/classify \
  -isystem $(TESSERACT_TREE)/src/cutil -isystem $(TESSERACT_TREE)/src/dict \
  -isystem $(TESSERACT_TREE)/src/lstm -isystem $(TESSERACT_TREE)/src/textord \
  -isystem $(TESSERACT_TREE)/src/viewer -isystem $(TESSERACT_TREE)/src/wordrec
