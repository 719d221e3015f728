# SPDX-License-Identifier: Apache-2.0

# TESSOCL_ABSOLUTE(VARIABLE, WHAT)
# Makes the path in VARIABLE absolute, and stops if nothing is there.
AC_DEFUN([TESSOCL_ABSOLUTE], [
  AS_CASE([$$1], [/*], [], [$1=$PWD/$$1])
  AS_IF([test ! -e "$$1"], [AC_MSG_ERROR([$2: $$1 does not exist])])
])

# TESSOCL_TEST_OPTIONS
AC_DEFUN([TESSOCL_TEST_OPTIONS], [
  AC_ARG_ENABLE([device-required],
    [AS_HELP_STRING([--enable-device-required],
      [fail the device tests when there is no device, instead of skipping them])])
  AS_IF([test "$enable_device_required" = yes], [TEST_DEVICE_REQUIRED=1])
  AC_SUBST([TEST_DEVICE_REQUIRED])

  AC_ARG_WITH([corpus],
    [AS_HELP_STRING([--with-corpus=DIR],
      [also test on the images in DIR/pages, DIR/odd and DIR/dense, and the models in DIR/models])],
    [TEST_CORPUS=$withval
     TESSOCL_ABSOLUTE([TEST_CORPUS], [--with-corpus])])
  AC_SUBST([TEST_CORPUS])
])
