// SPDX-License-Identifier: Apache-2.0
//
// The image stages on the host: Leptonica where stock calls it, plain loops where stock has its
// own.

#ifndef TESSOCL_IMAGE_TWINS_H_
#define TESSOCL_IMAGE_TWINS_H_

#include "image/job.h"

namespace tessocl {

// Fills the results of a call that CheckJob has passed.
void RunOnHost(const ImageCall& call);

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_TWINS_H_
