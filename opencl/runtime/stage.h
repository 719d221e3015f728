// SPDX-License-Identifier: Apache-2.0
//
// A stage is one kind of work that the module can do for Tesseract, such as thresholding or the
// network. Stage holds what all kinds have in common; ImageStage and ArrayStage add to it.

#ifndef TESSOCL_RUNTIME_STAGE_H_
#define TESSOCL_RUNTIME_STAGE_H_

namespace tessocl {

struct Stage {
  const char* name;  // In the interface, the report and the tool.
  // Whether most pages take it. The report then always has it.
  bool usual;
  // The variable, as NAME=VALUE, with which `tesseract` takes it for a colour page. Empty if it
  // needs none, and null if only another program can.
  const char* reached_by;
  // The time that a fast CPU takes for a byte of the source, or for a weight and time step. The
  // estimate is low on purpose: it is better to start a driver too late than in vain.
  double host_milliseconds;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_STAGE_H_
