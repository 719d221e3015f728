// SPDX-License-Identifier: Apache-2.0
//
// Cuts text lines out of a page that is on the device, with the kernels of oclkernels/lines.cl.
// They write straight into the buffer that the network reads.

#ifndef TESSOCL_LINES_ON_DEVICE_H_
#define TESSOCL_LINES_ON_DEVICE_H_

#include <vector>

#include "lines/cut.h"
#include "network/batch.h"

namespace tessocl::lines {

struct DevicePage {
  Page shape;
  Buffer buffer;
};

// A line of a page that a device has. The page and the program must outlive it.
class DeviceLine : public LineMaker {
 public:
  DeviceLine(const ProgramPtr& program, const DevicePage& page, const Cut& cut)
      : program_(&program), page_(&page), cut_(cut) {}

  // It takes one launch for each page and two more, unless the Pacer asks for others.
  void MakeAll(Lane& lane, std::vector<Order> orders, bool integer,
               const Buffer& lines) const override;

 private:
  const ProgramPtr* program_;
  const DevicePage* page_;
  Cut cut_;
};

}  // namespace tessocl::lines

#endif  // TESSOCL_LINES_ON_DEVICE_H_
