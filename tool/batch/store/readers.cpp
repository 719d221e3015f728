// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/store/readers.h"

#include "tool/base/files.h"

namespace tessocl::batch {
namespace {

std::string Above(const std::string& path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

}  // namespace

void Readers::Narrow(const std::string& file, const std::string& output_folder) {
  Narrow(Of(file));
  for (std::string folder = Above(file);
       !folder.empty() && !StartsWith(output_folder + '/', folder + '/'); folder = Above(folder)) {
    Narrow(Of(folder));
  }
}

void Readers::Narrow(const Readers& other) {
  if (anyone()) {
    *this = other;
  } else if (!other.anyone() && (other.kind_ != kind_ || other.some_ != some_)) {
    kind_ = Kind::kOwner;
  }
}

void Readers::Impose(const std::string& file, const std::string& place) const {
  if (anyone() || TryToImpose(file)) {
    return;
  }
  // A memory stick has no modes, but is usually mounted in a private folder.
  Readers reaching;
  reaching.Narrow(Above(Resolved(place)) + "/.", "");
  if (reaching.kind_ != Kind::kOwner) {
    throw std::system_error(std::make_error_code(std::errc::operation_not_permitted),
                            "cannot make " + place + " as private as its input");
  }
}

}  // namespace tessocl::batch
