# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libruntime.la
%C%_libruntime_la_SOURCES = \
  %D%/bytes.cpp \
  %D%/cache.cpp \
  %D%/call.cpp \
  %D%/command_queue.cpp \
  %D%/copies.cpp \
  %D%/device.cpp \
  %D%/device_info.cpp \
  %D%/drivers.cpp \
  %D%/lane.cpp \
  %D%/log.cpp \
  %D%/opencl.cpp \
  %D%/pacer.cpp \
  %D%/program.cpp \
  %D%/report.cpp \
  %D%/stretches.cpp \
  %D%/verified_program.cpp \
  %D%/watch.cpp
if OS_WINDOWS
%C%_libruntime_la_SOURCES += %D%/os_windows.cpp
else
%C%_libruntime_la_SOURCES += %D%/os_posix.cpp
endif
%C%_libruntime_la_LIBADD = common/libcommon.la $(OPENCL_LIBS) $(XXHASH_LIBS)
$(%C%_libruntime_la_OBJECTS): $(EMBEDDED_KERNELS)
