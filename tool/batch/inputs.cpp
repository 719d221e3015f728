// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/inputs.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <filesystem>
#include <unordered_set>

#include "common/settings.h"
#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"
#include "tool/batch/books.h"
#include "tool/batch/file_list.h"
#include "tool/batch/store/journal.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;
using Kind = FileFacts::Kind;
using Take = std::function<void(const Input&)>;

// The order is only a courtesy, so a larger folder is sorted in parts.
constexpr size_t kMostSortedNames = 10000;

// Without the root or any "..", which would lead out of the output folder.
std::string Confined(const std::string& path) {
  std::string name;
  for (const fs::path& part : AsPath(path).lexically_normal().relative_path()) {
    if (!part.empty() && part != "." && part != "..") {
      name = Join(name, AsText(part));
    }
  }
  return name;
}

bool HasDocumentExtension(const std::string& path) {
  return HasImageExtension(path) || Normalize(ExtensionOf(path)) == ".pdf";
}

class Walk {
 public:
  Walk(std::string output, NameTest wanted, const Take& take)
      : output_(std::move(output)), wanted_(wanted), take_(take) {}

  uint64_t passed_over() const { return passed_over_; }

  // What the user names is read, whatever it is called.
  void Named(const std::string& path, const std::string& name) {
    ThrowIfStopped();
    const Input input{path, name, Examine(path)};
    if (input.facts.kind != Kind::kFolder) {
      return take_(input);
    }
    // A link that leads upwards would bring in the folder's neighbours.
    entered_.clear();
    for (fs::path above = AsPath(Resolved(path)); above.has_relative_path();) {
      above = above.parent_path();
      entered_.insert(Examine(AsText(above)).identity);
    }
    // Each folder is entered once. Links come last, so that its own name wins.
    for (linked_.push_back(input); !linked_.empty(); linked_.pop_front()) {
      Enter(linked_.front());
    }
  }

 private:
  void Enter(Input folder) {
    if (!entered_.insert(folder.facts.identity).second) {
      return;
    }
    std::error_code error;
    fs::directory_iterator entry(AsPath(folder.path), error);
    const auto more = [&] { return !error && entry != fs::directory_iterator(); };
    while (more()) {
      std::vector<std::string> names;
      for (; more() && names.size() < kMostSortedNames; entry.increment(error)) {
        names.push_back(AsText(entry->path().filename()));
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
    if (error) {
      folder.facts = {Kind::kUnknown, error.default_error_condition().value()};
      take_(folder);
    }
  }

  void Found(const Input& input) {
    const bool known = wanted_(input.name);
    // Whatever cannot be looked at may be a folder of scans, such as a share that is not mounted.
    const bool hidden =
        input.facts.error != 0 && (input.facts.error != ENOENT || IsLink(input.path));
    if (input.facts.kind != Kind::kFolder) {
      if (hidden || (known && input.facts.kind != Kind::kOther)) {
        take_(input);
      } else {
        ++passed_over_;
      }
    } else if (input.facts.identity == Examine(output_).identity) {
      // It is looked at each time, since another shard may create it.
    } else if (IsLink(input.path)) {
      linked_.push_back(input);
    } else {
      Enter(input);
    }
  }

  const std::string output_;
  const NameTest wanted_;
  const Take& take_;
  std::unordered_set<uint64_t> entered_;
  std::deque<Input> linked_;
  uint64_t passed_over_ = 0;
};

}  // namespace

bool HasImageExtension(const std::string& path) {
  return Contains(
      "/.avif/.bmp/.gif/.heic/.heif/.hif/.j2c/.j2k/.jfif/.jp2/.jpe/.jpeg/.jpf/.jpg/.jpx/.pam/.pbm"
      "/.pgm/.png/.pnm/.ppm/.spix/.tif/.tiff/.webp/",
      '/' + Normalize(ExtensionOf(path)) + '/');
}

std::string LastPart(const std::string& path) {
  const std::string name = Confined(AsText(fs::absolute(AsPath(path))));
  return name.substr(name.find_last_of('/') + 1);
}

void FindFiles(const std::string& folder, NameTest wanted, const Take& take) {
  Walk("", wanted, take).Named(folder, "");
}

uint64_t FindInputs(const Options& options, const Take& take) {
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
  Books books;
  const Take gather = [&](const Input& input) {
    if (!options.book || !books.Add(input)) {
      take(input);
    }
  };
  Walk walk(options.output, HasDocumentExtension, gather);
  for (const std::string& path : options.inputs) {
    if (path != "-") {
      walk.Named(path, several || Examine(path).kind != Kind::kFolder ? LastPart(path) : "");
    }
  }
  for (const std::string& list : lists) {
    ReadList(list, options.null,
             [&](const std::string& path) { walk.Named(path, Confined(path)); });
  }
  books.ForEach(take);
  return walk.passed_over();
}

}  // namespace tessocl::batch
