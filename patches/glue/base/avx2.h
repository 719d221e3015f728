// SPDX-License-Identifier: Apache-2.0
//
// Whether single functions can be compiled for AVX2, and chosen at run time.

#ifndef TESSOCL_GLUE_BASE_AVX2_H_
#define TESSOCL_GLUE_BASE_AVX2_H_

// GCC misaligns vectors on the stack of Windows.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define TESSOCL_GLUE_AVX2
#endif

#endif  // TESSOCL_GLUE_BASE_AVX2_H_
