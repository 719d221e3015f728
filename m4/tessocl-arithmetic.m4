# SPDX-License-Identifier: Apache-2.0

# TESSOCL_EXACT_ARITHMETIC
# The module predicts stock's roundings, so the compiler may neither fuse nor reorder floating-point
# operations. The flags follow the user's own, which would otherwise override them.
AC_DEFUN([TESSOCL_EXACT_ARITHMETIC], [
  AC_SUBST([EXACT_CXXFLAGS], ["-fno-fast-math -ffp-contract=off"])
  AX_CHECK_COMPILE_FLAG([$EXACT_CXXFLAGS], [],
    [AC_MSG_ERROR([$CXX does not take $EXACT_CXXFLAGS; use GCC or Clang])])
  AC_SUBST([USER_CXXFLAGS], ["$CXXFLAGS"])
  CXXFLAGS="$CXXFLAGS $EXACT_CXXFLAGS"
])
