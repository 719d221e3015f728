// SPDX-License-Identifier: Apache-2.0
//
// A stage is one kind of work that a device can do for Tesseract. This is what all of them say of
// themselves.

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
  // What a fast host takes for a byte of the source, or for a weight and time step. With it, a
  // driver is sooner started too late than in vain.
  double host_milliseconds;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_STAGE_H_
