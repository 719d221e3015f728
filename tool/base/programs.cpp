// SPDX-License-Identifier: Apache-2.0

#include "tool/base/programs.h"

#include <uv.h>

#include <algorithm>

#include "runtime/paths.h"
#include "tool/base/process.h"

namespace tessocl::os {
namespace {

constexpr size_t kQuotedMessageBytes = 1000;

File Emptied(const std::filesystem::path& path) {
  std::filesystem::remove(path);
  return {AsText(path), File::Mode::kCreateNew};
}

}  // namespace

Child::Child(Command command) : command_(std::move(command)) {
  const File output = Emptied(command_.output);
  const File messages = Emptied(command_.messages);
  Invocation invocation{command_.arguments, command_.variables};
  invocation.output_file = &output;
  invocation.messages_file = &messages;
  process_ = std::make_unique<Process>(std::move(invocation));
}

Child::~Child() {
  process_->AskToEnd();
  process_->Reap(/*wait=*/true);
}

bool Child::Running() {
  if (!process_->Reap(/*wait=*/false)) {
    return true;
  }
  if (const std::string failure = process_->Failure(); !failure.empty()) {
    std::string messages = ReadFile(command_.messages);
    messages.erase(messages.find_last_not_of('\n') + 1);
    messages.erase(0, messages.size() - std::min(messages.size(), kQuotedMessageBytes));
    throw std::runtime_error(command_.arguments[0] + ' ' + failure +
                             (messages.empty() ? "" : ":\n" + messages));
  }
  return false;
}

Usage Child::Wait() {
  process_->Reap(/*wait=*/true);
  Running();
  return process_->usage();
}

int Child::id() const {
  return process_->id();
}

Usage Child::Stop() {
  process_->AskToEnd();
  return Wait();
}

void* LoadLibrarySymbol(const std::string& library, const char* symbol) {
  uv_lib_t loaded{};
  void* address = nullptr;
  if (uv_dlopen(library.c_str(), &loaded) != 0 || uv_dlsym(&loaded, symbol, &address) != 0) {
    const std::string cause = uv_dlerror(&loaded);
    uv_dlclose(&loaded);
    throw std::runtime_error(cause);
  }
  return address;
}

}  // namespace tessocl::os
