# SPDX-License-Identifier: Apache-2.0

# TESSOCL_JPEG
# Only libjpeg-turbo writes colour in the order of Leptonica's words.
AC_DEFUN([TESSOCL_JPEG], [
  TESSOCL_LIBRARY([JPEG], [libjpeg], [libjpeg-dev])
  tessocl_cppflags=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $JPEG_CFLAGS"
  AC_CHECK_DECL([JCS_EXT_XBGR], [],
    [AC_MSG_ERROR([this libjpeg is not libjpeg-turbo; on Debian, install libjpeg-dev])],
    [[#include <stdio.h>
#include <jpeglib.h>]])
  CPPFLAGS=$tessocl_cppflags
])
