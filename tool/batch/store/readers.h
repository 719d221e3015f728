// SPDX-License-Identifier: Apache-2.0
//
// Sets an output's permissions so that nobody can read it who cannot read each of its inputs. Where
// a file's mode cannot express that exactly, only the output's owner may read it.

#ifndef TESSOCL_TOOL_BATCH_STORE_READERS_H_
#define TESSOCL_TOOL_BATCH_STORE_READERS_H_

#include <string>

namespace tessocl::batch {

class Readers {
 public:
  // Leaves those who can reach and read the file. Folders that lie above `output_folder` too don't
  // count, since they guard both alike. The paths must be resolved.
  void Narrow(const std::string& file, const std::string& output_folder);
  void Narrow(const Readers& other);

  // Takes the access of all others from a file that is, or is about to be, at `place`. Throws
  // std::system_error if it stays open to them.
  void Impose(const std::string& file, const std::string& place) const;

  bool anyone() const { return kind_ == Kind::kAnyone; }

 private:
  enum class Kind { kAnyone, kSome, kOwner };

  // Those whom this one file or folder lets pass.
  static Readers Of(const std::string& path);
  bool TryToImpose(const std::string& file) const;

  Kind kind_ = Kind::kAnyone;
  std::string some_;  // A group's number, or on Windows an access list.
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_STORE_READERS_H_
