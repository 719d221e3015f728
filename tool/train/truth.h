// SPDX-License-Identifier: Apache-2.0
//
// The folder of lines: each image with its text, checked and ready for Tesseract.

#ifndef TESSOCL_TOOL_TRAIN_TRUTH_H_
#define TESSOCL_TOOL_TRAIN_TRUTH_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tool/base/files.h"
#include "tool/base/status_line.h"
#include "tool/train/alphabet.h"

namespace tessocl::train {

struct Line {
  std::string image_path;
  std::string text_path;
  uint64_t rank = 0;  // A digest of its name. It decides the order, and what is held back.
  std::string text = {};
  std::string labels = {};  // The text from left to right.
  int width = 0;
  int height = 0;
  uint64_t pixels = 0;  // Their digest.
  std::string_view png = {};
};

using Lines = std::vector<const Line*>;

struct UnusedFile {
  std::string path;
  std::string cause;
};

class Truth {
 public:
  // Reads the folder on all cores, and leaves out what such a model could not be trained on.
  Truth(const std::string& folder, const Alphabet& alphabet, const NetworkShape& shape,
        const Folder& temporary, StatusLine& status);

  const Lines& all() const { return all_; }
  const Lines& training() const { return training_; }
  const Lines& held_back() const { return held_back_; }
  const std::vector<UnusedFile>& unused() const { return unused_; }
  // The identities of all files that were found.
  const std::vector<uint64_t>& files() const { return files_; }

  // Of all that training depends on.
  uint64_t Fingerprint() const;

 private:
  std::vector<Line> lines_;
  GrowingBytes images_;
  Lines all_;
  Lines training_;
  Lines held_back_;
  std::vector<UnusedFile> unused_;
  std::vector<uint64_t> files_;
};

}  // namespace tessocl::train

#endif  // TESSOCL_TOOL_TRAIN_TRUTH_H_
