dnl SPDX-License-Identifier: Apache-2.0
dnl
dnl Included by Tesseract's configure.ac.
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

dnl Without it, each call within the library is looked up at the start and goes through a table.
AC_MSG_CHECKING([whether the linker can bind a library's calls to its own functions])
opencl_ldflags=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,-Bsymbolic-functions"
AC_LINK_IFELSE([AC_LANG_PROGRAM()],
  [AC_SUBST([OWN_CALLS_LDFLAGS], [-Wl,-Bsymbolic-functions]) AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
LDFLAGS=$opencl_ldflags

AC_MSG_CHECKING([whether the linker can hide the glue])
echo 'PRIVATE { local: *tessocl*; };' >conftest.map
LDFLAGS="$LDFLAGS -Wl,--version-script=conftest.map"
AS_CASE([$opencl_module], [*.dll], [opencl_hidden=no],
  [AC_LINK_IFELSE([AC_LANG_PROGRAM()], [opencl_hidden=yes], [opencl_hidden=no])])
LDFLAGS=$opencl_ldflags
AC_MSG_RESULT([$opencl_hidden])
AM_CONDITIONAL([HIDDEN_GLUE], [test $opencl_hidden = yes])

AC_ARG_ENABLE([late-libraries],
  [AS_HELP_STRING([--enable-late-libraries], [load libcurl and libarchive at their first use])])
AS_IF([test "$enable_late_libraries" = yes], [
  AC_CHECK_TOOL([OBJDUMP], [objdump], [false])
  for opencl_library in CURL:libcurl.so ARCHIVE:libarchive.so; do
    opencl_file=`$CXX -print-file-name=${opencl_library@%:@*:}`
    opencl_soname=`$OBJDUMP -p "$opencl_file" 2>/dev/null | sed -n 's/^ *SONAME *//p'`
    AS_IF([test -n "$opencl_soname"],
      [LATE_LIBRARY_FLAGS="$LATE_LIBRARY_FLAGS -DTESSOCL_${opencl_library%:*}='\"$opencl_soname\"'"])
  done
])
AC_SUBST([LATE_LIBRARY_FLAGS])

dnl Up to 5.3, the old OpenCL code's tests follow. They are to find nothing asked for.
enable_opencl=no
