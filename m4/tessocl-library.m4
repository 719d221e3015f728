# SPDX-License-Identifier: Apache-2.0

# TESSOCL_LIBRARY(PREFIX, PKG-CONFIG-MODULES, DEBIAN-PACKAGE)
AC_DEFUN([TESSOCL_LIBRARY], [
  PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([pkg-config does not find $2; on Debian, install $3])])
])

# TESSOCL_OPTIONAL_LIBRARY(PREFIX, PKG-CONFIG-MODULES)
# Also sets have_PREFIX and the conditional HAVE_PREFIX.
AC_DEFUN([TESSOCL_OPTIONAL_LIBRARY], [
  PKG_CHECK_MODULES([$1], [$2], [have_$1=yes], [have_$1="no (needs $2)"])
  AC_SUBST([have_$1])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$1" = yes])
])
