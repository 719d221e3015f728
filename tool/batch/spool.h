// SPDX-License-Identifier: Apache-2.0
//
// Tasks in a temporary file, so that memory does not grow with their names.

#ifndef TESSOCL_TOOL_BATCH_SPOOL_H_
#define TESSOCL_TOOL_BATCH_SPOOL_H_

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "tool/batch/inputs.h"
#include "tool/batch/workspace.h"

namespace tessocl::batch {

struct Task {
  Input input;
  std::string base = {};  // The outputs' name in the output folder, less their extensions.
  uint32_t due = 0;       // A bit for each of the recipe's extensions that must be written.
  // What an earlier run found, if none must.
  uint32_t pages = 0;
  int32_t confidence = -1;
};

class Spool {
 public:
  Spool(const Folder& folder, const char* name)
      : folder_(folder),
        file_(std::filesystem::u8path(folder / name),
              std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary) {}

  void Add(Task task) {
    Transfer(task, [&](void* data, size_t size) { file_.write(static_cast<char*>(data), size); });
    Check();
  }

  // Ends the adding, or starts another pass.
  void Rewind() {
    file_.clear();
    file_.flush();
    file_.seekg(0);
    Check();
  }

  bool Next(Task& task) {
    if (file_.peek() < 0 && !file_.bad()) {
      return false;
    }
    Transfer(task, [&](void* data, size_t size) { file_.read(static_cast<char*>(data), size); });
    Check();
    return true;
  }

 private:
  template <typename Move>
  static void Transfer(Task& task, const Move& move) {
    for (std::string* const text : {&task.input.path, &task.input.name, &task.base}) {
      size_t size = text->size();
      move(&size, sizeof size);
      text->resize(size);
      move(text->data(), size);
    }
    move(&task.input.facts, sizeof task.input.facts);
    move(&task.due, sizeof task.due);
    move(&task.pages, sizeof task.pages);
    move(&task.confidence, sizeof task.confidence);
  }

  void Check() const {
    if (!file_) {
      CheckRoom(folder_);
      throw std::runtime_error("cannot use a temporary file in " + folder_.path());
    }
  }

  const Folder& folder_;
  std::fstream file_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SPOOL_H_
