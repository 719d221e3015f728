# SPDX-License-Identifier: Apache-2.0

# TESSOCL_TESSDATA
# The distribution's language data, for the tests and for the Tesseracts that we build.
AC_DEFUN([TESSOCL_TESSDATA], [
  AC_ARG_WITH([tessdata],
    [AS_HELP_STRING([--with-tessdata=DIR], [the directory with eng.traineddata and configs/])],
    [TESSDATA_DIR=${withval%/}
     TESSOCL_ABSOLUTE([TESSDATA_DIR], [--with-tessdata])],
    [for TESSDATA_DIR in ${CONDA_PREFIX:+"$CONDA_PREFIX/share/tessdata"} \
         /usr/share/tesseract-ocr/5/tessdata /usr/share/tesseract/tessdata /usr/share/tessdata \
         /usr/local/share/tessdata ""; do
       test -f "$TESSDATA_DIR/eng.traineddata" && break
     done])
  AS_CASE([$TESSDATA_DIR], [*/tessdata], [TESSDATA_OPTION="--datadir='${TESSDATA_DIR%/*}'"])
  AS_IF([test -n "$TESSERACT_SOURCE" && test -z "$TESSDATA_DIR"],
    [AC_MSG_ERROR([no language data found; give --with-tessdata, or on Debian install tesseract-ocr])])
  AC_SUBST([TESSDATA_DIR])
  AC_SUBST([TESSDATA_OPTION])
])
