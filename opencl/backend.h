// SPDX-License-Identifier: Apache-2.0
//
// Something that does the table's coarse calls: a device of this process, or a server.

#ifndef TESSOCL_BACKEND_H_
#define TESSOCL_BACKEND_H_

#include <cstddef>
#include <string>

#include "image/descriptor.h"
#include "network/model.h"
#include "training/runner.h"

namespace tessocl {

// Any thread may call any function. They block, and throw Declined or Failure.
class Backend {
 public:
  virtual ~Backend() = default;

  // The device's name, for the report.
  virtual std::string name() const = 0;
  // Whether it has failed so often that it declines everything.
  virtual bool given_up() const = 0;

  // Does what would make the first RunImage of that stage slow, and throws what it would throw.
  virtual void PrepareImageStage(const ImageStage& stage) = 0;
  virtual void RunImage(const ImageCall& call) = 0;
  // Frees what calls for that page have kept.
  virtual void ForgetPage(uint64_t page) = 0;

  // Likewise for RunLines.
  virtual void PrepareModel(const ModelPtr& model) = 0;
  // Sets `done` in the lines that it computed, also when it throws for the others.
  virtual void RunLines(const ModelPtr& model, TessOclFullLine* lines, size_t count) = 0;

  virtual training::Runner& Training() { throw Declined("only a device of this process trains"); }
};

}  // namespace tessocl

#endif  // TESSOCL_BACKEND_H_
