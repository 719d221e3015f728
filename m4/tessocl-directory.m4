# SPDX-License-Identifier: Apache-2.0

# TESSOCL_DIRECTORY(VARIABLE, CONTENT, DEFAULT)
AC_DEFUN([TESSOCL_DIRECTORY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=DIR], [where to install $2])],
    [$1=$withval], [$1=$3])
  AC_SUBST([$1])
])
