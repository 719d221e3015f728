# SPDX-License-Identifier: Apache-2.0

# TESSOCL_TESSERACT
# The patched and the stock Tesseract that the end-to-end tests compare.
AC_DEFUN([TESSOCL_TESSERACT], [
  AC_ARG_WITH([tesseract-source],
    [AS_HELP_STRING([--with-tesseract-source=DIR_OR_TARBALL],
      [patch and build this Tesseract for the end-to-end tests])],
    [TESSERACT_SOURCE=$withval
     TESSOCL_ABSOLUTE([TESSERACT_SOURCE], [--with-tesseract-source])])
  AC_ARG_WITH([patched-tesseract],
    [AS_HELP_STRING([--with-patched-tesseract=PREFIX],
      [where the patched Tesseract is installed, or is to be with --with-tesseract-source])],
    [TESSERACT_PREFIX=$withval])
  AC_ARG_WITH([stock-tesseract],
    [AS_HELP_STRING([--with-stock-tesseract=PROGRAM],
      [the unpatched tesseract of the same version @<:@built from the source@:>@])],
    [STOCK_TESSERACT=$withval
     TESSOCL_ABSOLUTE([STOCK_TESSERACT], [--with-stock-tesseract])])
  AC_ARG_ENABLE([training-tools],
    [AS_HELP_STRING([--enable-training-tools],
      [build the training tools of that Tesseract too, and test them])],
    [AS_IF([test "$enableval" = yes], [AC_SUBST([TRAINING_OPTION], [--training])])])
  AC_ARG_VAR([TESSERACT_TREE], [the source of a patched Tesseract that is already built])
  AC_ARG_VAR([TESSERACT_TREE_BUILD], [the directory in which Autotools built it])
  AC_ARG_VAR([TESSERACT_CONFIGURE_FLAGS], [more options for the configure script of Tesseract])

  AM_CONDITIONAL([BUILD_TESSERACT], [test -n "$TESSERACT_SOURCE"])
  AM_CONDITIONAL([BUILD_STOCK], [test -n "$TESSERACT_SOURCE" && test -z "$STOCK_TESSERACT"])
  AS_IF([test -n "$TESSERACT_SOURCE"], [
    TESSERACT_TREE=$PWD/tesseract/patched
    TESSERACT_TREE_BUILD=$TESSERACT_TREE/build
    : "${TESSERACT_PREFIX:=$PWD/tesseract/prefix}"
    : "${STOCK_TESSERACT:=$PWD/tesseract/stock-prefix/bin/tesseract}"
  ])
  AM_CONDITIONAL([WITH_TESSERACT], [test -n "$TESSERACT_PREFIX"])
  AM_CONDITIONAL([WITH_TREE], [test -n "$TESSERACT_PREFIX" && test -n "$TESSERACT_TREE"])
  AS_CASE([$TESSERACT_PREFIX],
    [""], [tessocl_end_to_end="no (see --with-tesseract-source)"],
    [/*], [tessocl_end_to_end=yes],
    [AC_MSG_ERROR([--with-patched-tesseract needs an absolute path])])

  AC_SUBST([TESSERACT_SOURCE])
  AC_SUBST([TESSERACT_PREFIX])
  AC_SUBST([STOCK_TESSERACT])
])
