// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/source.h"

#include <algorithm>

#include "runtime/paths.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;
using Match = Source::Match;

std::string StateOf(const Input& input) {
  return std::to_string(input.facts.size) + ' ' + std::to_string(input.facts.modified) + ' ';
}

// Version 1 has one digest of the options, the input's state and its path as it was spelt. So the
// likely spellings are tried.
Match MatchVersion1(uint64_t origin, const Recipe& recipe, const Input& input) {
  const auto is_among = [&](const std::vector<uint64_t>& digests, const std::string& path) {
    return std::any_of(digests.begin(), digests.end(), [&](uint64_t digest) {
      return (Digest(std::to_string(digest) + ' ' + StateOf(input) + path) | 1) == origin;
    });
  };
  if (is_among(recipe.digests.version_1, input.path)) {
    return Match::kSame;
  }
  std::error_code ignored;
  const fs::path given = AsPath(input.path).lexically_normal();
  const fs::path absolute = fs::absolute(given, ignored).lexically_normal();
  const fs::path relative = absolute.lexically_relative(fs::current_path(ignored));
  Match match = Match::kOtherInput;
  for (const std::string& path : {input.path, AsGenericText(given), AsGenericText(absolute),
                                  AsGenericText(relative), "./" + AsGenericText(relative)}) {
    if (is_among(recipe.digests.version_1, path)) {
      return Match::kSame;
    }
    match = is_among(recipe.digests.version_1_defaults, path) ? Match::kSameInput : match;
  }
  return match;
}

}  // namespace

Source SourceOf(const Options& options, const Recipe& recipe, const Input& input) {
  const bool book = !input.images.empty();
  std::string state = book ? "" : StateOf(input);
  for (const Input& image : input.images) {
    state += StateOf(image) + Resolved(image.path) + '\0';
  }
  // Only a PDF has text of its own.
  if (options.ocr_all && !book && !HasImageExtension(input.path)) {
    state += "ocr-all ";
  }
  Source source;
  source.input = Digest(Resolved(input.path)) | 1;
  source.origin =
      Digest(Hexadecimal(recipe.digests.current) + Hexadecimal(source.input) + state) | 1;
  if (!book) {
    source.match_version_1 = [&](uint64_t origin) { return MatchVersion1(origin, recipe, input); };
  }
  return source;
}

Readers ReadersOf(const Input& input, const std::string& output) {
  const std::string folder = Resolved(AsText(AsPath(output).parent_path() / "."));
  Readers readers;
  if (input.images.empty()) {
    readers.Narrow(Resolved(input.path), folder);
  }
  for (const Input& image : input.images) {
    readers.Narrow(Resolved(image.path), folder);
  }
  return readers;
}

}  // namespace tessocl::batch
