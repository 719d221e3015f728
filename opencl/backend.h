// SPDX-License-Identifier: Apache-2.0
//
// Something that runs stages: the native back end, a server's client, or the engine in a server.

#ifndef TESSOCL_BACKEND_H_
#define TESSOCL_BACKEND_H_

#include <string>

#include "runtime/call.h"

namespace tessocl {

// Does what would make the first call of a stage slow, and throws what that would throw. The input
// "stage" has its name. The result "variant" names the network's kernels, if it is asked for.
constexpr const char* kPrepare = "prepare";
// Frees what calls have kept for their owner.
constexpr const char* kForget = "forget";

// Any thread may call any function.
class Backend {
 public:
  virtual ~Backend() = default;

  // The device's name, for the report. Empty if it has none.
  virtual std::string name() const { return ""; }
  // Whether it has failed so badly that it declines everything.
  virtual bool given_up() const { return false; }
  // Blocks. Throws Declined or Failure, and the results are then undefined.
  virtual void Run(Call& call) = 0;

  void Prepare(std::string_view stage, std::shared_ptr<const Model> model = nullptr) {
    Call call{kPrepare, {TextInput("stage", stage)}, {}, std::move(model)};
    Run(call);
  }
  void Forget(uint64_t owner) {
    Call call{kForget, {}, {}, nullptr, owner};
    Run(call);
  }
};

}  // namespace tessocl

#endif  // TESSOCL_BACKEND_H_
