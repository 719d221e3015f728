// SPDX-License-Identifier: Apache-2.0
//
// The names of the patches that were not applied to this Tesseract, each after a space.
// apply-series fills them in.

#ifndef TESSOCL_GLUE_MODULE_LEFT_OUT_H_
#define TESSOCL_GLUE_MODULE_LEFT_OUT_H_

#define TESSOCL_LEFT_OUT ""

#endif  // TESSOCL_GLUE_MODULE_LEFT_OUT_H_
