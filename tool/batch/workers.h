// SPDX-License-Identifier: Apache-2.0
//
// The pool of `tesseract` processes, or workers, that read the images. Our patched program stays
// loaded and reads file after file, by the protocol in patches/glue/pages/resident.h. Any other is
// started anew for each.
//
// Tesseract's outputs go into pipes and not into files, because it would not notice a full disk.

#ifndef TESSOCL_TOOL_BATCH_WORKERS_H_
#define TESSOCL_TOOL_BATCH_WORKERS_H_

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "tool/base/errors.h"
#include "tool/base/run.h"
#include "tool/batch/piece.h"
#include "tool/batch/recipe.h"
#include "tool/batch/servers.h"

namespace tessocl::batch {

// Tesseract could not decode an image, or not all of it.
struct Undecodable : BadFile {
  using BadFile::BadFile;
};

struct Request {
  std::string path;  // An image, or a list of them.
  size_t pages = 1;
  size_t threads = 1;
  bool small = false;
  bool text_only = false;  // The PDF is to have no images.
  std::function<void()> on_page = {};
};

class Workers {
 public:
  // `log` gets the lines of our own log.
  Workers(const Options& options, const Recipe& recipe, const Folder& temporary, Servers& servers,
          Sink log);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Any thread may call it. Throws BadFile.
  std::shared_ptr<Piece> Read(const Request& request, const Deadline& deadline);

 private:
  class Worker;

  struct Slot {
    bool taken = false;
    // For usual images, and for small ones if they take another route.
    std::array<std::unique_ptr<Worker>, 2> workers;
  };

  std::shared_ptr<Piece> ReadWith(std::unique_ptr<Worker>& worker,
                                  std::map<std::string, std::string> variables,
                                  const Request& request, const Deadline& deadline);

  const Options& options_;
  const Recipe& recipe_;
  const Folder& temporary_;
  Servers& servers_;
  const Sink log_;
  std::mutex mutex_;
  std::deque<Slot> slots_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_WORKERS_H_
