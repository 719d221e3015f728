# SPDX-License-Identifier: Apache-2.0

# The module links only the client.
noinst_LTLIBRARIES += %D%/libclient.la %D%/libserver.la
%C%_libclient_la_SOURCES = %D%/client.cpp %D%/private_server.cpp %D%/protocol.cpp
%C%_libserver_la_SOURCES = opencl/engine.cpp %D%/private_service.cpp %D%/service.cpp
if OS_WINDOWS
%C%_libclient_la_SOURCES += %D%/system_windows.cpp
else
%C%_libclient_la_SOURCES += %D%/system_posix.cpp
endif

if ENABLE_SERVER
%C%_libclient_la_SOURCES += %D%/socket.cpp
%C%_libserver_la_SOURCES += %D%/listener.cpp

systemduserunit_DATA = %D%/tesseract-opencl.service
dist_systemduserunit_DATA = %D%/tesseract-opencl.socket
endif
EXTRA_DIST += %D%/tesseract-opencl.service.in
CLEANFILES += %D%/tesseract-opencl.service

%D%/tesseract-opencl.service: %D%/tesseract-opencl.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && \
	  $(SED) 's|@bindir[@]|$(bindir)|' $(srcdir)/%D%/tesseract-opencl.service.in >$@
