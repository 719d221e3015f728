// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/option_digests.h"

#include <algorithm>
#include <future>
#include <set>
#include <sstream>

#include "common/languages.h"
#include "tool/base/run.h"
#include "tool/batch/store/draft.h"

namespace tessocl::batch {
namespace {

class Words {
 public:
  explicit Words(std::map<std::string, uint64_t>& files) : files_(files) {}

  void Add(const std::string& word) { text_.append(word) += '\0'; }

  void AddFile(const std::string& path) {
    const auto [known, first] = files_.try_emplace(path, Digest(""));
    if (first && Examine(path).kind == FileFacts::Kind::kFile) {
      known->second = DigestOfFile(path);
    }
    Add(std::to_string(known->second));
  }

  void AddModels(const TesseractOptions& passed, const std::string& folder) {
    for (const std::string& language : LanguagesOf(passed)) {
      AddFile(ModelFile(folder, language));
    }
  }

  uint64_t digest() const { return Digest(text_); }

 private:
  std::map<std::string, uint64_t>& files_;
  std::string text_;
};

// Each line, less its description. A value may hold line ends, so a line that has no tab belongs
// to the one before.
std::set<std::string> PrintedParameters(const std::string& tesseract,
                                        const TesseractOptions& passed) {
  std::vector<std::string> arguments = ArgumentsFor(passed);
  arguments.insert(arguments.begin(), {tesseract, "--print-parameters", "image", "output"});
  std::set<std::string> lines;
  std::string entry;
  Run({arguments, {{"TESSERACT_OPENCL_DEVICE", "off"}}, ByLine([&](std::string_view line) {
         if (entry += line; std::count(entry.begin(), entry.end(), '\t') >= 2) {
           lines.insert(entry.substr(0, entry.rfind('\t')));
           entry.clear();
         } else {
           entry = Contains(entry, "\t") ? entry + '\n' : "";
         }
       })});
  return lines;
}

uint64_t Version1(const TesseractOptions& passed, const std::string& folder, Words words) {
  for (const char* const flag : {"-l", "--psm", "--oem", "--dpi"}) {
    words.Add(passed.ValueOf(flag));
  }
  words.AddFile(passed.ValueOf("--user-words"));
  words.AddFile(passed.ValueOf("--user-patterns"));
  words.AddModels(passed, folder);
  for (const std::string& parameter : passed.parameters) {
    words.Add(parameter);
    if (StartsWith(parameter, "user_words_file=") || StartsWith(parameter, "user_patterns_file=")) {
      words.AddFile(parameter.substr(parameter.find('=') + 1));
    }
  }
  for (const std::string& config : passed.configs) {
    words.AddFile(Join(folder, "configs/" + config));
    words.AddFile(Join(folder, "tessconfigs/" + config));
    words.AddFile(config);
  }
  return words.digest();
}

// With and without each option that is at its default.
std::vector<uint64_t> Version1Spellings(const TesseractOptions& passed, const std::string& folder,
                                        const Words& none) {
  std::vector<TesseractOptions> spellings = {passed};
  for (const auto& [flag, usual] : {std::pair("-l", "eng"), {"--psm", "3"}, {"--oem", "3"}}) {
    const std::string given = passed.ValueOf(flag);
    for (size_t index = spellings.size(); (given.empty() || given == usual) && index-- > 0;) {
      TesseractOptions other = spellings[index];
      other.values[flag] = given.empty() ? usual : "";
      spellings.push_back(std::move(other));
    }
  }
  std::vector<uint64_t> digests;
  digests.reserve(spellings.size());
  for (const TesseractOptions& spelling : spellings) {
    digests.push_back(Version1(spelling, folder, none));
  }
  return digests;
}

}  // namespace

std::vector<std::string> LanguagesOf(const TesseractOptions& passed) {
  const std::string named = passed.ValueOf("-l");
  const std::string mode = passed.ValueOf("--psm");
  std::istringstream text(!named.empty() ? named : mode == "0" ? "osd" : "eng");
  std::vector<std::string> languages;
  for (std::string language; std::getline(text, language, '+');) {
    if (!language.empty() && language[0] != '~') {
      languages.push_back(language);
    }
  }
  if (mode == "1" || mode == "12") {
    languages.emplace_back("osd");
  }
  return languages;
}

std::string ModelFile(const std::string& folder, const std::string& language) {
  return Join(FolderOfLanguage(folder, language), language + ".traineddata");
}

// Tesseract knows best which spellings mean the same. Only the differences count, since the
// defaults change between its releases.
std::vector<std::string> ChangedParameters(const Options& options) {
  TesseractOptions passed = options.passed;
  passed.formats = {"txt"};
  // Without a language it would load nothing, not even the config files.
  if (passed.ValueOf("-l").empty()) {
    passed.values["-l"] = LanguagesOf(passed).at(0);
  }
  TesseractOptions bare = passed;
  bare.parameters = bare.configs = {};
  bare.values["--oem"] = bare.values["--user-words"] = bare.values["--user-patterns"] = "";
  std::vector<std::string> changed;
  if (ArgumentsFor(bare) != ArgumentsFor(passed)) {
    auto usual = std::async(std::launch::async, PrintedParameters, options.tesseract, bare);
    const std::set<std::string> chosen = PrintedParameters(options.tesseract, passed);
    const std::set<std::string> defaults = usual.get();
    std::set_difference(chosen.begin(), chosen.end(), defaults.begin(), defaults.end(),
                        std::back_inserter(changed));
  }
  return changed;
}

OptionDigests DigestOptions(const Options& options, const std::vector<std::string>& changed,
                            const std::string& models_folder) {
  const TesseractOptions& passed = options.passed;
  std::map<std::string, uint64_t> files;
  Words words(files);
  words.AddModels(passed, models_folder);
  const std::string languages = passed.ValueOf("-l");
  words.Add(languages.substr(std::min(languages.find('~'), languages.size())));
  words.Add(options.no_rotate ? "no-rotate" : "");
  // The command sets these two after all others: the mode unless it is set, and any resolution.
  const std::string mode = passed.ValueOf("--psm");
  std::map<std::string, std::string> values = {
      {"tessedit_pageseg_mode", mode.empty() ? "3" : mode}};
  for (const std::string& line : changed) {
    values[line.substr(0, line.find('\t'))] = line.substr(line.find('\t') + 1);
  }
  if (const std::string dpi = passed.ValueOf("--dpi"); !dpi.empty() && dpi != "0") {
    values["user_defined_dpi"] = dpi;
  }
  for (const auto& [name, value] : values) {
    if (name == "user_words_file" || name == "user_patterns_file") {
      words.Add(name);
      words.AddFile(value);
    } else if (!IsFormatParameter(name)) {
      words.Add(name);
      words.Add(value);
    }
  }
  TesseractOptions bare;
  bare.values["-l"] = languages;
  return {words.digest(), Version1Spellings(passed, models_folder, Words(files)),
          Version1Spellings(bare, models_folder, Words(files))};
}

}  // namespace tessocl::batch
