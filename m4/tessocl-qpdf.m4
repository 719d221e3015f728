# SPDX-License-Identifier: Apache-2.0

# TESSOCL_QPDF
# Sets have_QPDF and the conditional HAVE_QPDF.
AC_DEFUN([TESSOCL_QPDF], [
  AC_ARG_WITH([qpdf],
    [AS_HELP_STRING([--without-qpdf], [build without libqpdf; `batch' then reads no PDFs])])
  AS_CASE([$with_qpdf],
    [no], [have_QPDF=no],
    [yes], [TESSOCL_LIBRARY([QPDF], [libqpdf >= 11], [libqpdf-dev])
      have_QPDF=yes],
    [PKG_CHECK_MODULES([QPDF], [libqpdf >= 11], [have_QPDF=yes],
      [have_QPDF="no (needs libqpdf >= 11)"])])
  dnl libqpdf 11 otherwise warns of a pointer class that it has deprecated.
  QPDF_CFLAGS="$QPDF_CFLAGS -DPOINTERHOLDER_TRANSITION=4"
  AC_SUBST([have_QPDF])
  AM_CONDITIONAL([HAVE_QPDF], [test "$have_QPDF" = yes])
])
