// SPDX-License-Identifier: Apache-2.0
//
// The driver's side of OpenCL, for the fault layer and the stub driver.

#ifndef TESSOCL_TESTS_FAULTS_ICD_H_
#define TESSOCL_TESTS_FAULTS_ICD_H_

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>

#include <cstring>
#include <string>

namespace tessocl {

// The last three arguments of every clGet*Info.
struct Query {
  size_t room;
  void* value;
  size_t* size;
};

inline cl_int Answer(const void* value, size_t size, const Query& query) {
  if (query.value != nullptr) {
    if (query.room < size) {
      return CL_INVALID_VALUE;
    }
    std::memcpy(query.value, value, size);
  }
  if (query.size != nullptr) {
    *query.size = size;
  }
  return CL_SUCCESS;
}

template <typename Number>
cl_int AnswerNumber(Number value, const Query& query) {
  return Answer(&value, sizeof value, query);
}

inline cl_int AnswerText(const std::string& text, const Query& query) {
  return Answer(text.c_str(), text.size() + 1, query);
}

}  // namespace tessocl

#endif  // TESSOCL_TESTS_FAULTS_ICD_H_
