// SPDX-License-Identifier: Apache-2.0
//
// The command `tesseract-opencl doctor`, which finds out which Tesseract a program uses, whether
// that is accelerated, and what to do if it is not.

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
