dnl SPDX-License-Identifier: Apache-2.0
dnl
dnl Included by Tesseract's configure.ac. The options only say where the module is.
AC_ARG_ENABLE([opencl],
  [AS_HELP_STRING([--enable-opencl], [use the tesseract-opencl module if it is installed])])
AC_ARG_WITH([opencl-moduledir],
  [AS_HELP_STRING([--with-opencl-moduledir=DIR],
    [where that module is @<:@LIBDIR/tesseract-opencl@:>@])],
  [], [with_opencl_moduledir='${libdir}/tesseract-opencl'])
AS_CASE([$with_opencl_moduledir], [[[\\/$]]* | ?:[[\\/]]*], [],
  [AC_MSG_ERROR([--with-opencl-moduledir needs an absolute directory])])
AS_CASE([$host_os], [mingw* | cygwin*], [opencl_module=tessocl.dll], [opencl_module=tessocl.so])
AC_SUBST([OPENCL_MODULE_FILE], [$with_opencl_moduledir/$opencl_module])
AM_CONDITIONAL([OPENCL_MODULE], [test "$enable_opencl" = yes])
AC_SEARCH_LIBS([dlopen], [dl])
dnl Up to 5.3, the old OpenCL code's tests follow. They are to find nothing asked for.
enable_opencl=no
