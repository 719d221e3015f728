// SPDX-License-Identifier: Apache-2.0
//
// A file's access list goes to the output as it is. Folders guard nothing on Windows.

#include <windows.h>
// These need windows.h before them.
#include <aclapi.h>
#include <sddl.h>

#include <memory>

#include "tool/base/files.h"
#include "tool/batch/store/readers.h"

namespace tessocl::batch {

using Local = std::unique_ptr<void, decltype(&LocalFree)>;

Readers Readers::Of(const std::string& path) {
  Readers readers;
  if (Examine(path).kind != FileFacts::Kind::kFile) {
    return readers;
  }
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  char* text = nullptr;
  const bool known =
      GetNamedSecurityInfoA(path.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr,
                            nullptr, nullptr, nullptr, &descriptor) == ERROR_SUCCESS &&
      ConvertSecurityDescriptorToStringSecurityDescriptorA(
          descriptor, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text, nullptr) != 0;
  const Local owners[] = {{descriptor, LocalFree}, {text, LocalFree}};
  const std::string list = known ? text : "";
  if (const size_t entries = list.find('('); entries != list.npos) {
    readers.kind_ = Kind::kSome;
    readers.some_ = list.substr(entries);
  } else if (!Contains(list, "NO_ACCESS_CONTROL")) {
    readers.kind_ = Kind::kOwner;
  }
  return readers;
}

bool Readers::TryToImpose(const std::string& file) const {
  // The list inherits nothing, and gives the owner all rights.
  const std::string list = "D:P" + (kind_ == Kind::kSome ? some_ : "") + "(A;;FA;;;OW)";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ConvertStringSecurityDescriptorToSecurityDescriptorA(list.c_str(), SDDL_REVISION_1, &descriptor,
                                                       nullptr);
  const Local owner(descriptor, LocalFree);
  return descriptor != nullptr &&
         SetFileSecurityA(file.c_str(), DACL_SECURITY_INFORMATION, descriptor) != 0;
}

}  // namespace tessocl::batch
