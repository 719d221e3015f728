// SPDX-License-Identifier: Apache-2.0
//
// Redefines the functions of libcurl and libarchive that Tesseract uses, so that each library is
// loaded at its first call. Most jobs need neither, and so start sooner. Include this after the
// libraries' own headers. glue.m4 defines the libraries' names, and a function that is not listed
// here is linked as usual.

#ifndef TESSOCL_GLUE_BASE_LATE_LIBRARIES_H_
#define TESSOCL_GLUE_BASE_LATE_LIBRARIES_H_

#include <tesseract/export.h>

#include <cstdio>

namespace tessocl::glue {

TESS_API bool HasLateSymbol(const char* library, const char* symbol);
// If it is missing, the process ends as it would have at its start.
TESS_API void* LateSymbol(const char* library, const char* symbol);

}  // namespace tessocl::glue

#define TESSOCL_LATE(library, name) \
  reinterpret_cast<decltype(&(name))>(::tessocl::glue::LateSymbol(library, #name))

// NOLINTBEGIN(readability-identifier-naming): they are the functions' own names.
#ifdef TESSOCL_CURL
#undef curl_easy_setopt
#define curl_easy_cleanup(...) TESSOCL_LATE(TESSOCL_CURL, curl_easy_cleanup)(__VA_ARGS__)
#define curl_easy_perform(...) TESSOCL_LATE(TESSOCL_CURL, curl_easy_perform)(__VA_ARGS__)
#define curl_easy_setopt(...) TESSOCL_LATE(TESSOCL_CURL, curl_easy_setopt)(__VA_ARGS__)
#define curl_easy_strerror(...) TESSOCL_LATE(TESSOCL_CURL, curl_easy_strerror)(__VA_ARGS__)
// A bundle leaves libcurl to the system, which may have none. Every use begins with one of these.
#define TESSOCL_HAS_CURL ::tessocl::glue::HasLateSymbol(TESSOCL_CURL, "curl_version")
#define curl_easy_init()                              \
  (TESSOCL_HAS_CURL                                   \
       ? TESSOCL_LATE(TESSOCL_CURL, curl_easy_init)() \
       : (std::fputs("A URL needs " TESSOCL_CURL ", which is not installed.\n", stderr), nullptr))
#define curl_version() \
  (TESSOCL_HAS_CURL ? TESSOCL_LATE(TESSOCL_CURL, curl_version)() : "no libcurl")
#endif

#ifdef TESSOCL_ARCHIVE
#define archive_entry_pathname(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_entry_pathname)(__VA_ARGS__)
#define archive_entry_size(...) TESSOCL_LATE(TESSOCL_ARCHIVE, archive_entry_size)(__VA_ARGS__)
#define archive_read_data(...) TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_data)(__VA_ARGS__)
#define archive_read_free(...) TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_free)(__VA_ARGS__)
#define archive_read_new(...) TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_new)(__VA_ARGS__)
#define archive_read_next_header(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_next_header)(__VA_ARGS__)
#define archive_read_open_filename(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_open_filename)(__VA_ARGS__)
#define archive_read_support_filter_all(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_support_filter_all)(__VA_ARGS__)
#define archive_read_support_format_all(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_read_support_format_all)(__VA_ARGS__)
#define archive_version_details(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_version_details)(__VA_ARGS__)
#define archive_version_string(...) \
  TESSOCL_LATE(TESSOCL_ARCHIVE, archive_version_string)(__VA_ARGS__)
#endif
// NOLINTEND(readability-identifier-naming)

#endif  // TESSOCL_GLUE_BASE_LATE_LIBRARIES_H_
