// SPDX-License-Identifier: Apache-2.0
//
// A list of tasks, one for each input, that is kept in a temporary file, so that memory does not
// grow with the inputs' names.

#ifndef TESSOCL_TOOL_BATCH_SPOOL_H_
#define TESSOCL_TOOL_BATCH_SPOOL_H_

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "runtime/paths.h"
#include "tool/batch/inputs.h"

namespace tessocl::batch {

struct Task {
  Input input;
  std::string base = {};  // The outputs' name in the output folder, less their extensions.
  uint32_t due = 0;       // A bit for each of the recipe's extensions that must be written.
};

class Spool {
 public:
  explicit Spool(const Folder& folder)
      : folder_(folder),
        place_(folder),
        file_(AsPath(place_.path()),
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
  template <typename Sequence, typename Move>
  static void TransferSize(Sequence& items, const Move& move) {
    size_t size = items.size();
    move(&size, sizeof size);
    items.resize(size);
  }

  template <typename Move>
  static void Transfer(std::string& text, const Move& move) {
    TransferSize(text, move);
    move(text.data(), text.size());
  }

  template <typename Move>
  static void Transfer(Input& input, const Move& move) {
    Transfer(input.path, move);
    Transfer(input.name, move);
    move(&input.facts, sizeof input.facts);
    TransferSize(input.images, move);
    for (Input& image : input.images) {
      Transfer(image, move);
    }
  }

  template <typename Move>
  static void Transfer(Task& task, const Move& move) {
    Transfer(task.input, move);
    Transfer(task.base, move);
    move(&task.due, sizeof task.due);
  }

  void Check() const {
    if (!file_) {
      folder_.CheckRoom();
      throw std::runtime_error("cannot use a temporary file in " + folder_.path());
    }
  }

  const Folder& folder_;
  const TemporaryFile place_;
  std::fstream file_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SPOOL_H_
