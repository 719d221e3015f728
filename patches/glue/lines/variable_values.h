// SPDX-License-Identifier: Apache-2.0
//
// A snapshot of the values of a set of Tesseract's variables. It serves to notice that one has
// changed, and to give another thread's copy of the engine the same settings.

#ifndef TESSOCL_GLUE_LINES_VARIABLE_VALUES_H_
#define TESSOCL_GLUE_LINES_VARIABLE_VALUES_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace tesseract {
struct ParamsVectors;
}

namespace tessocl::glue {

class VariableValues {
 public:
  explicit VariableValues(const tesseract::ParamsVectors& source);

  // `target` belongs to an object of the same class as the source did.
  void CopyTo(tesseract::ParamsVectors* target) const;

  bool operator==(const VariableValues& other) const { return values_ == other.values_; }

 private:
  std::tuple<std::vector<int32_t>, std::vector<bool>, std::vector<double>, std::vector<std::string>>
      values_;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_LINES_VARIABLE_VALUES_H_
