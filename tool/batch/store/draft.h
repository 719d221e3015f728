// SPDX-License-Identifier: Apache-2.0
//
// A Draft is an output file that is still being written. It grows in a private folder, and is
// renamed to its real name only when it is complete, so an output is either whole or absent.

#ifndef TESSOCL_TOOL_BATCH_STORE_DRAFT_H_
#define TESSOCL_TOOL_BATCH_STORE_DRAFT_H_

#include <xxhash.h>

#include <memory>
#include <optional>
#include <string>

#include "tool/base/files.h"
#include "tool/batch/store/readers.h"

namespace tessocl::batch {

// The digest of bytes that come in parts.
class ContentDigest {
 public:
  ContentDigest();
  void Add(std::string_view bytes);
  uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state_;
};

uint64_t DigestOfFile(const std::string& path);

// Every function throws std::system_error.
class Draft {
 public:
  // The journal knows it as `name`.
  Draft(const Folder& drafts, std::string name, std::string path);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void Write(std::string_view bytes);
  void Close();
  void TakeName(const Readers& readers);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }
  const std::string& hidden_path() const { return hidden_path_; }
  uint64_t size() const { return size_; }
  uint64_t content() const { return digest_.value(); }

 private:
  std::string name_;
  std::string path_;
  std::string hidden_path_;
  std::optional<File> file_;
  uint64_t size_ = 0;
  ContentDigest digest_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_DRAFT_H_
