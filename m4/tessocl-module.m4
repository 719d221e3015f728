# SPDX-License-Identifier: Apache-2.0

# TESSOCL_MODULE_FLAGS
# MODULE_LDFLAGS makes the module export one symbol and stay loaded, since its threads outlive any
# caller. For C++, libtool's own option does not hide symbols from GNU ld's dynamic table.
AC_DEFUN([TESSOCL_MODULE_FLAGS], [
  MODULE_LDFLAGS="-export-symbols-regex '^tessocl_table\$\$'"
  AS_IF([test "$tessocl_windows" = no], [
    AX_CHECK_LINK_FLAG([-Wl,-z,nodelete],
      [MODULE_LDFLAGS='-Wl,-z,nodelete -Wl,--version-script=$(srcdir)/opencl/module.map'])
  ])
  dnl Libtool drops these from a library's link, where LTO would then record the build directory.
  for tessocl_flag in $CPPFLAGS $CXXFLAGS $LDFLAGS; do
    AS_CASE([$tessocl_flag], [-f*-prefix-map=*], [MODULE_LDFLAGS="$MODULE_LDFLAGS -Xcompiler $tessocl_flag"])
  done
  AC_SUBST([MODULE_LDFLAGS])
  AC_SUBST([MODULE_FILE], [tessocl$(module=yes; eval echo "$shrext_cmds")])
])
