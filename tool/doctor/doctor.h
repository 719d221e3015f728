// SPDX-License-Identifier: Apache-2.0
//
// `tesseract-opencl doctor`

#ifndef TESSOCL_TOOL_DOCTOR_H_
#define TESSOCL_TOOL_DOCTOR_H_

#include <string>

namespace tessocl {

struct DoctorOptions {
  std::string program = "tesseract";
  std::string own_tesseract;  // The one beside this tool, if there is one.
  bool json = false;
};

int RunDoctor(const DoctorOptions& options);

}  // namespace tessocl

#endif  // TESSOCL_TOOL_DOCTOR_H_
