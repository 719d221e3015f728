# SPDX-License-Identifier: Apache-2.0

# TESSOCL_SYSTEM
# What opencl/runtime/os_*.cpp needs.
AC_DEFUN([TESSOCL_SYSTEM], [
  AS_CASE([$host_os], [mingw*], [tessocl_windows=yes], [tessocl_windows=no])
  AM_CONDITIONAL([OS_WINDOWS], [test "$tessocl_windows" = yes])
  AS_IF([test "$tessocl_windows" = no], [AC_SEARCH_LIBS([dlopen], [dl])], [
    AC_CHECK_TOOL([WINDRES], [windres])
    dnl GCC keeps wide vectors on a stack that it aligns to only 16 bytes there.
    AX_CHECK_COMPILE_FLAG([-Wa,-muse-unaligned-vector-move],
      [AC_SUBST([SYSTEM_CXXFLAGS], [-Wa,-muse-unaligned-vector-move])],
      [AC_DEFINE([TESSOCL_MISALIGNED_STACK], [1], [Whether the native back end cannot run.])])
  ])
  AC_CHECK_FUNCS([secure_getenv])
])
