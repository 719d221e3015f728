// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/inputs.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "common/settings.h"
#include "tool/batch/errors.h"
#include "tool/batch/file_list.h"
#include "tool/batch/run.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;
using Kind = FileFacts::Kind;

// The order is only a courtesy, so a larger folder is sorted in parts.
constexpr size_t kMostSortedNames = 10000;

bool HasKnownExtension(const std::string& name) {
  return Contains(
      "/.bmp/.gif/.j2c/.j2k/.jfif/.jp2/.jpe/.jpeg/.jpf/.jpg/.jpx/.pam/.pbm/.pdf/.pgm/.png/.pnm"
      "/.ppm/.spix/.tif/.tiff/.webp/",
      '/' + Normalize(ExtensionOf(name)) + '/');
}

// Without the root or any "..", which would lead out of the output folder.
std::string Confined(const std::string& path) {
  std::string name;
  for (const fs::path& part : fs::u8path(path).lexically_normal().relative_path()) {
    if (!part.empty() && part != "." && part != "..") {
      name = Join(name, part.u8string());
    }
  }
  return name;
}

std::string LastPart(const std::string& path) {
  const std::string name = Confined(fs::absolute(fs::u8path(path)).u8string());
  return name.substr(name.find_last_of('/') + 1);
}

class Walk {
 public:
  Walk(const std::string& output, const std::function<void(const Input&)>& take)
      : output_(output), take_(take) {}

  uint64_t passed_over() const { return passed_over_; }

  // What the user names is read, whatever it is called.
  void Named(const std::string& path, const std::string& name) {
    ThrowIfStopped();
    const Input input{path, name, Examine(path)};
    if (input.facts.kind == Kind::kFolder) {
      // A link that leads upwards would bring in the folder's neighbours.
      std::error_code ignored;
      ancestors_.clear();
      for (fs::path above = fs::canonical(fs::u8path(path), ignored); above.has_relative_path();) {
        above = above.parent_path();
        ancestors_.push_back(Examine(above.u8string()).identity);
      }
      Enter(input);
    } else {
      take_(input);
    }
  }

 private:
  void Enter(Input folder) {
    ancestors_.push_back(folder.facts.identity);
    std::error_code error;
    fs::directory_iterator entry(fs::u8path(folder.path), error);
    const auto more = [&] { return !error && entry != fs::directory_iterator(); };
    while (more()) {
      std::vector<std::string> names;
      for (; more() && names.size() < kMostSortedNames; entry.increment(error)) {
        names.push_back(entry->path().filename().u8string());
      }
      std::sort(names.begin(), names.end());
      for (const std::string& name : names) {
        ThrowIfStopped();
        if (name[0] == '.') {
          passed_over_ += name == kStateFolder ? 0 : 1;
          continue;
        }
        const std::string path = Join(folder.path, name);
        Found({path, Join(folder.name, name), Examine(path)});
      }
    }
    ancestors_.pop_back();
    if (error) {
      folder.facts = {Kind::kUnknown, error.default_error_condition().value()};
      take_(folder);
    }
  }

  void Found(const Input& input) {
    const uint64_t identity = input.facts.identity;
    if (input.facts.kind == Kind::kFolder) {
      // Another shard may create the output folder at any time.
      if (identity != Examine(output_).identity &&
          std::count(ancestors_.begin(), ancestors_.end(), identity) == 0) {
        Enter(input);
      }
    } else if (input.facts.error == EACCES ||  // It may be a folder of scans.
               (input.facts.kind != Kind::kOther && HasKnownExtension(input.name))) {
      take_(input);
    } else {
      ++passed_over_;
    }
  }

  const std::string& output_;
  const std::function<void(const Input&)>& take_;
  std::vector<uint64_t> ancestors_;
  uint64_t passed_over_ = 0;
};

}  // namespace

uint64_t FindInputs(const Options& options, const std::function<void(const Input&)>& take) {
  std::vector<uint64_t> folders;
  std::vector<std::string> lists = options.lists;
  for (const std::string& path : options.inputs) {
    if (path == "-") {
      lists.push_back(path);
    } else if (const FileFacts facts = Examine(path); facts.error != 0) {
      throw WrongCall(path + ": " + std::generic_category().message(facts.error));
    } else if (facts.kind == Kind::kFolder) {
      folders.push_back(facts.identity);
    }
  }
  const bool several = std::any_of(folders.begin(), folders.end(),
                                   [&](uint64_t folder) { return folder != folders[0]; });
  Walk walk(options.output, take);
  for (const std::string& path : options.inputs) {
    if (path != "-") {
      walk.Named(path, several || Examine(path).kind != Kind::kFolder ? LastPart(path) : "");
    }
  }
  for (const std::string& list : lists) {
    ReadList(list, options.null,
             [&](const std::string& path) { walk.Named(path, Confined(path)); });
  }
  return walk.passed_over();
}

}  // namespace tessocl::batch
