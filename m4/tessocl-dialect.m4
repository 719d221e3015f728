# SPDX-License-Identifier: Apache-2.0

# TESSOCL_NO_LATER_DIALECT
# From C++20 on, which is GCC 16's default, std::filesystem gives UTF-8 in another type of string.
AC_DEFUN([TESSOCL_NO_LATER_DIALECT], [
  AC_MSG_CHECKING([whether $CXX must be held to C++17])
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[static_assert(__cplusplus <= 201703L);]])],
    [AC_MSG_RESULT([no])],
    [AC_MSG_RESULT([yes])
      CXXFLAGS="$CXXFLAGS -std=c++17"])
])
