# SPDX-License-Identifier: Apache-2.0

# All that the module holds, for the tool and the tests too.
noinst_LTLIBRARIES += %D%/libmodule.la
%C%_libmodule_la_SOURCES = \
  %D%/engine.cpp \
  %D%/opencl_device_selection.cpp \
  %D%/session/auto_policy.cpp \
  %D%/session/background.cpp \
  %D%/session/calls.cpp \
  %D%/session/earlier_runs.cpp \
  %D%/session/fallback.cpp \
  %D%/session/platform.cpp \
  %D%/session/process.cpp \
  %D%/session/session.cpp \
  %D%/session/training.cpp \
  %D%/stage_costs.cpp
%C%_libmodule_la_LIBADD = \
  %D%/image/libimage.la \
  %D%/native/libnative.la \
  %D%/network/libnetwork.la \
  %D%/runtime/libruntime.la \
  %D%/training/libtraining.la
if ENABLE_SERVER
%C%_libmodule_la_LIBADD += %D%/server/libclient.la
endif

pkglib_LTLIBRARIES += %D%/tessocl.la
%C%_tessocl_la_SOURCES = %D%/openclwrapper.cpp
%C%_tessocl_la_LIBADD = %D%/libmodule.la
%C%_tessocl_la_LDFLAGS = -module -avoid-version -shared -no-undefined $(MODULE_LDFLAGS)
EXTRA_DIST += %D%/module.map
