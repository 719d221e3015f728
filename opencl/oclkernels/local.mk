# SPDX-License-Identifier: Apache-2.0
#
# Each stage's directory adds its own files to KERNEL_FILES.

KERNEL_FILES += %D%/checksum.cl %D%/common.cl
EMBEDDED_KERNELS = %D%/embedded.h
CLEANFILES += $(EMBEDDED_KERNELS)

$(EMBEDDED_KERNELS): $(KERNEL_FILES) build-aux/embed-kernels Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && \
	  (cd $(srcdir) && $(SHELL) build-aux/embed-kernels $(KERNEL_FILES)) >$@.new && mv $@.new $@
