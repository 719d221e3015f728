// SPDX-License-Identifier: Apache-2.0

#include "lines/variable_values.h"

#include "params.h"

namespace tessocl::glue {
namespace {

template <typename Value, typename Param>
std::vector<Value> ValuesOf(const std::vector<Param*>& params) {
  std::vector<Value> values;
  values.reserve(params.size());
  for (Param* param : params) {
    const Value& value = *param;
    values.push_back(value);
  }
  return values;
}

template <typename Value, typename Param>
void Assign(const std::vector<Value>& values, const std::vector<Param*>& params) {
  for (size_t i = 0; i < params.size(); ++i) {
    params[i]->set_value(values.at(i));
  }
}

}  // namespace

VariableValues::VariableValues(const tesseract::ParamsVectors& source)
    : values_(ValuesOf<int32_t>(source.int_params), ValuesOf<bool>(source.bool_params),
              ValuesOf<double>(source.double_params), ValuesOf<std::string>(source.string_params)) {
}

void VariableValues::CopyTo(tesseract::ParamsVectors* target) const {
  const auto& [ints, bools, doubles, strings] = values_;
  Assign(ints, target->int_params);
  Assign(bools, target->bool_params);
  Assign(doubles, target->double_params);
  Assign(strings, target->string_params);
}

}  // namespace tessocl::glue
