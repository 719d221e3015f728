# SPDX-License-Identifier: Apache-2.0
#
# The Tesseract builds, the release tarball and the linters.

PATCHED_CPPFLAGS = -isystem $(TESSERACT_PREFIX)/include
# Libtool finds libtesseract.la there, and adds the run path.
PATCHED_LIBS = -L$(TESSERACT_PREFIX)/lib -ltesseract $(LEPTONICA_LIBS)
# For tests of Tesseract's internals, under the conditional WITH_TREE. The shared library hides the glue.
TREE_LIBS = $(TESSERACT_TREE_BUILD)/libtesseract_whole.la
# Both that and the module have common/.
TREE_LINK_FLAGS = -no-install -Wl,--allow-multiple-definition
TREE_CPPFLAGS = $(PATCHED_CPPFLAGS) -DHAVE_CONFIG_H -isystem $(TESSERACT_TREE_BUILD)/include \
  -isystem $(TESSERACT_TREE)/src/api -isystem $(TESSERACT_TREE)/src/arch \
  -isystem $(TESSERACT_TREE)/src/ccmain -isystem $(TESSERACT_TREE)/src/ccstruct \
  -isystem $(TESSERACT_TREE)/src/ccutil -isystem $(TESSERACT_TREE)/src/classify \
  -isystem $(TESSERACT_TREE)/src/cutil -isystem $(TESSERACT_TREE)/src/dict \
  -isystem $(TESSERACT_TREE)/src/lstm -isystem $(TESSERACT_TREE)/src/textord \
  -isystem $(TESSERACT_TREE)/src/viewer -isystem $(TESSERACT_TREE)/src/wordrec

# An object that needs the patched Tesseract's headers lists this as a prerequisite.
TESSERACT_READY =

# Both Tesseracts get the user's flags alone, since those decide how stock rounds.
tesseract_options = $(TESSDATA_OPTION) CXX='$(USER_CXX)' CXXFLAGS='$(USER_CXXFLAGS)' \
  CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' $(TESSERACT_CONFIGURE_FLAGS)

if BUILD_TESSERACT
TESSERACT_READY += tesseract/patched.stamp
check_DATA += tesseract/patched.stamp

# The directories' dates show a file that was added or removed.
tesseract/patched.stamp: config.status $(srcdir)/patches/* $(srcdir)/patches/*/* \
  $(srcdir)/patches/glue/*/* $(srcdir)/common/*.h $(srcdir)/common/*.cpp $(srcdir)/include/*/*
	@echo "Building the patched Tesseract; the first time, this takes a few minutes"
	$(AM_V_at)MAKE='$(MAKE)' $(srcdir)/build-aux/build-tesseract $(TRAINING_OPTION) \
	  $(STAGE_OPTION) patched '$(TESSERACT_SOURCE)' '$(TESSERACT_TREE)' '$(TESSERACT_PREFIX)' \
	  $(tesseract_options)
	$(AM_V_at)touch $@

$(TREE_LIBS): tesseract/patched.stamp
	@:
endif

if BUILD_STOCK
check_DATA += tesseract/stock.stamp

tesseract/stock.stamp: config.status
	@echo "Building the stock Tesseract"
	$(AM_V_at)MAKE='$(MAKE)' $(srcdir)/build-aux/build-tesseract $(TRAINING_OPTION) stock \
	  '$(TESSERACT_SOURCE)' '$(abs_builddir)/tesseract/stock' \
	  '$(abs_builddir)/tesseract/stock-prefix' $(tesseract_options)
	$(AM_V_at)touch $@
endif

patched-tesseract: $(TESSERACT_READY)

# With the layout that apply-series expects, for a Tesseract package to build on. The glue of
# another release must not stay behind.
install-data-local: uninstall-local
	$(srcdir)/build-aux/list-sources | grep -v '\.mk$$' | \
	  grep -E '^(common|include|patches)/|^build-aux/(apply-series|common.sh|fingerprint)$$' | \
	  while read -r file; do \
	    $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/series/$${file%/*}" && case $$file in \
	      build-aux/*.sh | [!b]*) $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/series/$$file";; \
	      *) $(INSTALL_SCRIPT) "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/series/$$file";; \
	    esac || exit; \
	  done
	ln -s series/build-aux/apply-series '$(DESTDIR)$(pkgdatadir)/apply-series'

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)/series' '$(DESTDIR)$(pkgdatadir)/apply-series'

clean-local:
	rm -rf tesseract tests/cache

dist-hook:
	$(srcdir)/build-aux/list-sources | tar -C $(srcdir) -c --files-from=- | \
	  tar -C $(distdir) -x --skip-old-files

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-opencl

# For build-aux/lint, which passes them through the shell.
print-lint-flags: $(TESSERACT_READY)
	@printf "'%s' " $(DEFS) $(AM_CPPFLAGS) $(TREE_CPPFLAGS) $(LINT_CPPFLAGS) -Wall -Wextra

# Compiles the module and the tool, for a system whose libraries are not at hand.
objects: $(noinst_LTLIBRARIES) $(opencl_tessocl_la_OBJECTS) \
  $(tool_tesseract_opencl_OBJECTS)

.PHONY: objects patched-tesseract print-lint-flags
