// SPDX-License-Identifier: Apache-2.0
//
// How well a model reads, and what the user is told at the end.

#ifndef TESSOCL_TOOL_TRAIN_SUMMARY_H_
#define TESSOCL_TOOL_TRAIN_SUMMARY_H_

#include <string>
#include <vector>

#include "runtime/json.h"
#include "tool/train/schedule.h"
#include "tool/train/truth.h"

namespace tessocl::train {

struct Reading {
  const Line* line;
  std::string text;  // From left to right.
  size_t letters;    // Of the truth.
  size_t errors;     // The letters to insert, delete or replace.
};

using Readings = std::vector<Reading>;

Readings Judge(const Lines& lines, const std::vector<std::string>& texts);
// In percent.
double ErrorRate(const Readings& readings);

struct Summary {
  std::string model;  // Empty if it was not written.
  std::string chart;  // Likewise.
  const Truth& truth;
  std::u32string added;
  Curve curve;
  int iterations;  // Of the model, which need not be the curve's last.
  Readings training;
  Readings held_back;
};

std::string ChartOf(const Summary& summary);
void PrintSummary(const Summary& summary, bool json);

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_SUMMARY_H_
