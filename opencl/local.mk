# SPDX-License-Identifier: Apache-2.0

# All that the module holds, for the tool and the tests too.
noinst_LTLIBRARIES += %D%/libmodule.la
%C%_libmodule_la_SOURCES = \
  %D%/opencl_device_selection.cpp \
  %D%/session/auto_policy.cpp \
  %D%/session/device_access.cpp \
  %D%/session/earlier_runs.cpp \
  %D%/session/fallback.cpp \
  %D%/session/models.cpp \
  %D%/session/process.cpp \
  %D%/session/sampler.cpp \
  %D%/session/session.cpp \
  %D%/session/trainer.cpp \
  %D%/stage_costs.cpp
%C%_libmodule_la_LIBADD = \
  %D%/beam/libbeam.la \
  %D%/image/libimage.la \
  %D%/native/libnative.la \
  %D%/network/libnetwork.la \
  %D%/runtime/libruntime.la \
  %D%/server/libclient.la \
  %D%/stages/libstages.la \
  %D%/training/libtraining.la

pkglib_LTLIBRARIES += %D%/tessocl.la
%C%_tessocl_la_SOURCES = %D%/openclwrapper.cpp
%C%_tessocl_la_LIBADD = %D%/libmodule.la
%C%_tessocl_la_LDFLAGS = -module -avoid-version -shared -no-undefined $(MODULE_LDFLAGS)
EXTRA_DIST += %D%/module.map

# The module looks for the private server beside itself, in the build directory too.
moduleexecdir = $(pkglibdir)
moduleexec_PROGRAMS = %D%/tessocl-server
%C%_tessocl_server_SOURCES = %D%/server/main.cpp
%C%_tessocl_server_LDADD = %D%/server/libserver.la %D%/libmodule.la

if !OS_WINDOWS
noinst_DATA = %D%/.libs/tessocl-server
$(noinst_DATA): %D%/tessocl-server
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sf ../tessocl-server $@
endif
