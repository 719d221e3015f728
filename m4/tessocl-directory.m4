# SPDX-License-Identifier: Apache-2.0

# TESSOCL_DIRECTORY(VARIABLE, CONTENT, DEFAULT)
# --without-VARIABLE leaves it empty, and Automake then installs nothing there.
AC_DEFUN([TESSOCL_DIRECTORY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=DIR], [where to install $2])])
  AS_CASE([${with_$1-yes}], [yes], [$1=$3], [no], [$1=], [$1=$with_$1])
  AC_SUBST([$1])
])
