# SPDX-License-Identifier: Apache-2.0
#
# Each stage's directory adds its own files to KERNEL_FILES.

KERNEL_FILES += %D%/common.cl
CLEANFILES += %D%/embedded.cpp

%D%/embedded.cpp: $(KERNEL_FILES) build-aux/embed-kernels Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && \
	  (cd $(srcdir) && $(SHELL) build-aux/embed-kernels $(KERNEL_FILES)) >$@.new && mv $@.new $@
