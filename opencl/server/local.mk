# SPDX-License-Identifier: Apache-2.0

# The module links only the client.
noinst_LTLIBRARIES += %D%/libclient.la %D%/libserver.la
%C%_libclient_la_SOURCES = %D%/client.cpp %D%/default_socket.cpp %D%/protocol.cpp %D%/socket.cpp
%C%_libserver_la_SOURCES = \
  %D%/buffer_pool.cpp \
  %D%/listener.cpp \
  %D%/model_cache.cpp \
  %D%/server.cpp \
  %D%/service.cpp

systemduserunit_DATA = %D%/tesseract-opencl.service
dist_systemduserunit_DATA = %D%/tesseract-opencl.socket
EXTRA_DIST += %D%/tesseract-opencl.service.in
CLEANFILES += %D%/tesseract-opencl.service

%D%/tesseract-opencl.service: %D%/tesseract-opencl.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && \
	  $(SED) 's|@bindir[@]|$(bindir)|' $(srcdir)/%D%/tesseract-opencl.service.in >$@
