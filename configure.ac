# SPDX-License-Identifier: Apache-2.0

AC_PREREQ([2.69])
AC_INIT([tesseract-opencl], [2.0.0])
AC_CONFIG_SRCDIR([include/tessocl/interface.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST

AM_INIT_AUTOMAKE([1.14 foreign subdir-objects no-dist-gzip dist-xz tar-ustar -Wall])
AM_SILENT_RULES([yes])

# The toolchain.
AC_PROG_CXX
AC_SUBST([USER_CXX], ["$CXX"])
AM_PROG_AR
LT_INIT([disable-static win32-dll])
dnl Libtool before 2.5 takes a compiler's "-L DIR", as conda's has it, for a library named "-L".
postdeps_CXX=`printf '%s\n' $postdeps_CXX | grep -v -x -e -L | tr '\n' ' '`
PKG_PROG_PKG_CONFIG
AC_LANG([C++])
m4_pattern_forbid([^AX_], [install autoconf-archive])
AX_CXX_COMPILE_STDCXX([17], [noext], [mandatory])
TESSOCL_EXACT_ARITHMETIC
TESSOCL_SYSTEM

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_FLAGS], [-Werror])])

# The module and the tool.
AC_ARG_ENABLE([opencl],
  [AS_HELP_STRING([--enable-opencl], [build the module and the tool])],
  [], [enable_opencl=no])
AM_CONDITIONAL([ENABLE_OPENCL], [test "$enable_opencl" = yes])
AS_IF([test "$enable_opencl" = yes], [
  TESSOCL_OPENCL
  TESSOCL_LIBRARY([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
  TESSOCL_LIBRARY([HIGHWAY], [libhwy >= 1.0.3], [libhwy-dev])
  TESSOCL_LIBRARY([JSON], [nlohmann_json >= 3.9], [nlohmann-json3-dev])
  TESSOCL_LIBRARY([CLI11], [CLI11 >= 2.0], [libcli11-dev])
  TESSOCL_LIBRARY([UV], [libuv >= 1.41], [libuv1-dev])
  TESSOCL_LIBRARY([TIFF], [libtiff-4], [libtiff-dev])
  TESSOCL_JPEG
  TESSOCL_LIBRARY([PNG], [libpng >= 1.6], [libpng-dev])
  TESSOCL_LIBRARY([ZLIB], [zlib >= 1.2.11], [zlib1g-dev])
  TESSOCL_LIBRARY([EXIF], [libexif], [libexif-dev])
])
TESSOCL_QPDF
TESSOCL_OPTIONAL_LIBRARY([ICU], [icu-uc >= 60])
TESSOCL_LIBRARY([LEPTONICA], [lept >= 1.74], [libleptonica-dev])
TESSOCL_MODULE_FLAGS

AC_ARG_ENABLE([server],
  [AS_HELP_STRING([--disable-server], [leave out `tesseract-opencl serve' and its socket])],
  [], [AS_IF([test "$tessocl_windows" = yes], [enable_server=no], [enable_server=yes])])
AM_CONDITIONAL([ENABLE_SERVER], [test "$enable_server" = yes])
AS_IF([test "$enable_server" = yes],
  [AC_DEFINE([TESSOCL_WITH_SERVER], [1], [Whether the shared server is built.])])

# Both follow the prefix, so that an installation into a private one needs no privileges.
TESSOCL_DIRECTORY([bashcompletiondir], [bash completion], ['${datadir}/bash-completion/completions'])
TESSOCL_DIRECTORY([systemduserunitdir], [systemd user units], ['${prefix}/lib/systemd/user'])

# The tests.
TESSOCL_OPTIONAL_LIBRARY([GTEST], [gmock >= 1.10 gtest >= 1.10])
TESSOCL_OPTIONAL_LIBRARY([BENCHMARK], [benchmark])
TESSOCL_OPTIONAL_LIBRARY([LIBTESSERACT], [tesseract >= 5])
TESSOCL_TEST_OPTIONS
TESSOCL_TESSERACT
TESSOCL_TESSDATA

AC_CONFIG_FILES([Makefile tests/env.sh])
AC_OUTPUT

AC_MSG_NOTICE([summary:
  module and tool     $enable_opencl
  PDFs in batch       $have_QPDF
  train               $have_ICU
  server              $enable_server
  unit tests          $have_GTEST
  public API tests    $have_LIBTESSERACT
  end-to-end tests    $tessocl_end_to_end
  corpus tests        ${TEST_CORPUS:-no (see --with-corpus)}])
