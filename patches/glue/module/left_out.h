// SPDX-License-Identifier: Apache-2.0
//
// The patches that this Tesseract lacks, each after a space. apply-series fills them in.

#ifndef TESSOCL_GLUE_MODULE_LEFT_OUT_H_
#define TESSOCL_GLUE_MODULE_LEFT_OUT_H_

#define TESSOCL_LEFT_OUT ""

#endif  // TESSOCL_GLUE_MODULE_LEFT_OUT_H_
