// SPDX-License-Identifier: Apache-2.0

#include "runtime/drivers.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "runtime/errors.h"
#include "runtime/os.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kCompilerMegabytes = 32;

void AddDriver(const fs::path& vendor_file, std::set<std::string>& libraries) {
  std::string library;
  std::getline(std::ifstream(vendor_file), library);
  library.erase(library.find_last_not_of(" \t\r") + 1);
  if (!library.empty()) {
    libraries.insert(library);
  }
}

}  // namespace

std::set<std::string> InstalledDrivers() {
  const fs::path chosen = Getenv("OCL_ICD_VENDORS");
  const fs::path usual = os::VendorDirectory();
  std::set<std::string> libraries;
  std::error_code error;
  if (chosen.empty() || fs::is_directory(chosen, error)) {
    for (fs::directory_iterator entry(chosen.empty() ? usual : chosen, error), end;
         !error && entry != end; entry.increment(error)) {
      if (entry->path().extension() == ".icd") {
        AddDriver(entry->path(), libraries);
      }
    }
  } else if (chosen.extension() == ".icd") {
    AddDriver(fs::exists(chosen, error) ? chosen : usual / chosen, libraries);
  } else {
    libraries.insert(chosen.string());
  }
  return libraries;
}

std::string DriverFingerprint() {
  std::string text = os::HostIdentity();
  for (const char* name :
       {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "CUDA_VISIBLE_DEVICES",
        "GPU_DEVICE_ORDINAL", "HIP_VISIBLE_DEVICES", "LP_CL", "POCL_DEVICES",
        "ROCR_VISIBLE_DEVICES", "RUSTICL_DEVICE_TYPE", "RUSTICL_ENABLE", "ZE_AFFINITY_MASK"}) {
    text += "\n" + Getenv(name);
  }
  for (const std::string& library : InstalledDrivers()) {
    text += "\n" + library;
  }
  return text;
}

KeptList::KeptList(const char* variable)
    : variable_(variable), place_(std::getenv(variable)), text_(place_ != nullptr ? place_ : "") {}

// In place, since setenv is not safe beside other threads.
KeptList::~KeptList() {
  if (place_ != nullptr && std::getenv(variable_) == place_ && text_ != place_) {
    text_.copy(place_, text_.size());
  }
}

void RequireRoomToCompile() {
  const fs::path chosen = Getenv("POCL_CACHE_DIR");
  const fs::path cache = chosen.empty() ? os::CacheHome() : chosen;
  for (const fs::path& directory : {cache, os::SpareDirectory().parent_path()}) {
    if (os::BytesToWrite(directory) < kCompilerMegabytes << 20) {
      throw Failure("a driver needs room for " + std::to_string(kCompilerMegabytes) + " MB in " +
                    directory.string());
    }
  }
}

}  // namespace tessocl
