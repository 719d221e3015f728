# SPDX-License-Identifier: Apache-2.0

noinst_LTLIBRARIES += %D%/libbeam.la
%C%_libbeam_la_SOURCES = %D%/lexicon.cpp %D%/moves.cpp %D%/search.cpp
