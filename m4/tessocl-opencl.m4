# SPDX-License-Identifier: Apache-2.0

# TESSOCL_OPENCL
# Sets OPENCL_CFLAGS and, for macOS, OPENCL_LIBS, unless the user has.
AC_DEFUN([TESSOCL_OPENCL], [
  AS_CASE([$host_os], [darwin*], [
    : "${OPENCL_CFLAGS:=-DCL_SILENCE_DEPRECATION}"
    : "${OPENCL_LIBS:=-framework OpenCL}"
  ])
  TESSOCL_LIBRARY([OPENCL], [OpenCL], [ocl-icd-opencl-dev])
  dnl Elsewhere the library is opened at run time; see opencl/runtime/icd_loader.h.
  AS_CASE([$host_os], [darwin*], [], [OPENCL_LIBS=])

  tessocl_saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $OPENCL_CFLAGS"
  AC_MSG_CHECKING([for CL/opencl.hpp])
  AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <CL/opencl.hpp>]])], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([the C++ bindings of OpenCL are missing; on Debian, install opencl-clhpp-headers])
  ])
  CPPFLAGS=$tessocl_saved_CPPFLAGS
])
