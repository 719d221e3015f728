// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/recipe.h"

#include <algorithm>
#include <filesystem>
#include <future>

#include "image/pix.h"
#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/programs.h"
#include "tool/base/run.h"
#include "tool/batch/formats/pages.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostOutputs = 32;

struct Models {
  std::string folder;
  std::vector<std::string> languages;
};

bool DetectsOnly(const TesseractOptions& passed) {
  return passed.ValueOf("--psm") == "0";
}

Models ListModels(const Options& options) {
  Models models;
  Invocation listing{{options.tesseract, "--list-langs"}};
  if (const std::string folder = options.passed.ValueOf("--tessdata-dir"); !folder.empty()) {
    listing.arguments.insert(listing.arguments.end(), {"--tessdata-dir", folder});
  }
  listing.output = ByLine([&](std::string_view line) {
    if (const size_t quote = line.find('"'); quote != line.npos && models.folder.empty()) {
      models.folder = line.substr(quote + 1, line.rfind('"') - quote - 1);
    } else {
      models.languages.emplace_back(line);
    }
  });
  Run(std::move(listing));
  return models;
}

void CheckLanguages(const TesseractOptions& passed, const Models& models) {
  for (std::string language : LanguagesOf(passed)) {
    if (Examine(ModelFile(models.folder, language)).error == 0) {
      continue;
    }
    std::string message = "the language '" + language + "' is not in " + models.folder;
    const char* separator = ", which has ";
    for (const std::string& other : models.languages) {
      message.append(std::exchange(separator, ", ")).append(other);
    }
    std::replace(language.begin(), language.end(), '_', '-');
    throw WrongCall(message.append("; on Debian, install tesseract-ocr-").append(language));
  }
}

// Each worker reads the files anew, which a pipe does not allow.
void CheckUserFiles(const TesseractOptions& passed) {
  if (const std::string folder = passed.ValueOf("--tessdata-dir");
      !folder.empty() && Examine(folder).kind != FileFacts::Kind::kFolder) {
    throw WrongCall("--tessdata-dir needs a folder, and " + folder + " is none");
  }
  for (const char* const flag : {"--user-words", "--user-patterns"}) {
    const std::string file = passed.ValueOf(flag);
    if (!file.empty() && Examine(file).kind != FileFacts::Kind::kFile) {
      throw WrongCall(std::string(flag) + " needs a file, and " + file + " is none");
    }
  }
  for (const std::string& file : passed.configs) {
    if (Examine(file).kind == FileFacts::Kind::kOther) {
      throw WrongCall("--config needs a file, and " + file + " is none");
    }
  }
}

void WriteBlankPages(const std::string& path, const Folder& folder) {
  const PixPtr page = Own(pixCreate(64, 64, 1));
  pixSetResolution(page.get(), 300, 300);
  for (const char* const mode : {"w", "a"}) {
    if (pixWriteTiff(path.c_str(), page.get(), IFF_TIFF_G4, mode) != 0) {
      folder.CheckRoom();
      throw WrongCall("cannot write " + path);
    }
  }
}

std::vector<std::string> ExtensionsIn(const Folder& folder) {
  std::vector<std::string> extensions;
  for (const fs::directory_entry& entry : fs::directory_iterator(AsPath(folder.path()))) {
    const std::string name = AsText(entry.path().filename());
    if (Contains(name, ".processed") || extensions.size() == kMostOutputs) {
      throw WrongCall("with these options Tesseract writes a file for each page; use it directly");
    }
    extensions.push_back(name.substr(std::min(name.find('.'), name.size())));
  }
  std::sort(extensions.begin(), extensions.end());
  return extensions;
}

}  // namespace

Recipe TryOptions(const Options& options, const Folder& temporary) {
  TesseractOptions passed = options.passed;
  if (DetectsOnly(passed) && !passed.formats.empty()) {
    throw WrongCall("--psm 0 writes only .osd files, so it takes no --format");
  }
  if (passed.ValueOf("--psm") == "2") {
    throw WrongCall("with --psm 2 Tesseract writes no output");
  }
  if (passed.formats.empty()) {
    passed.formats = {"txt"};
  }
  CheckUserFiles(passed);
  if (os::FindProgram(options.tesseract).empty()) {
    throw WrongCall("cannot find the program " + options.tesseract + "; name it with --tesseract");
  }
  auto digest = std::async(std::launch::async, [&] {
    const Models models = ListModels(options);
    CheckLanguages(options.passed, models);
    const std::vector<std::string> changed = ChangedParameters(options);
    return std::pair(changed, DigestOptions(options, changed, models.folder));
  });

  const Folder outputs(temporary / "trial");
  const std::string pages = temporary / "blank.tif";
  const std::string report = temporary / "report";
  WriteBlankPages(pages, temporary);
  Invocation trial{{options.tesseract, pages, outputs / "out"},
                   {{"TESSERACT_OPENCL_DEVICE", "off"},
                    {"TESSERACT_OPENCL_LOG", "info"},
                    {"TESSERACT_OPENCL_REPORT", report},
                    {"TESSERACT_OPENCL_STRICT", ""},
                    {"TESSERACT_THREADS", "2"},
                    {"OMP_THREAD_LIMIT", "1"}}};
  const std::vector<std::string> arguments = ArgumentsFor(passed);
  trial.arguments.insert(trial.arguments.end(), arguments.begin(), arguments.end());
  std::string messages;
  trial.messages = [&](std::string_view line) { messages.append(line) += '\n'; };
  const Ending ending = Run(std::move(trial));

  Recipe recipe;
  std::vector<std::string> changed;
  std::tie(changed, recipe.digests) = digest.get();
  recipe.extensions = ExtensionsIn(outputs);
  // A blank page has no orientation.
  if (!ending.failure.empty() && (recipe.extensions.empty() || !DetectsOnly(passed))) {
    temporary.CheckRoom();
    throw WrongCall("Tesseract does not work with these options: " + ending.Cause());
  }
  CheckAccepted(messages);
  if (recipe.extensions.empty()) {
    throw WrongCall("with these options Tesseract writes no output");
  }
  recipe.tally = DetectsOnly(passed) ? ".osd" : ".tsv";
  passed.parameters.emplace_back("tessedit_create_tsv=1");
  recipe.page_separator = kPageSeparator;
  for (const std::string& line : changed) {
    if (StartsWith(line, "page_separator\t")) {
      passed.parameters.push_back("page_separator=" + recipe.page_separator);
      recipe.page_separator = line.substr(line.find('\t') + 1);
    }
    recipe.text_only = recipe.text_only || line == "textonly_pdf\t1";
  }
  recipe.arguments = ArgumentsFor(passed);
  passed.parameters.emplace_back("textonly_pdf=1");
  recipe.text_only_arguments = ArgumentsFor(passed);
  recipe.splittable =
      std::all_of(recipe.extensions.begin(), recipe.extensions.end(),
                  [](const std::string& format) { return format == ".pdf" || CanSplit(format); });
  // Mode 5 is for vertical text.
  recipe.turns_pages = !options.no_rotate && !DetectsOnly(passed) && passed.ValueOf("--psm") != "5";
  recipe.accelerated = Examine(report).error == 0;
  recipe.pages_side_by_side = recipe.accelerated && !Contains(messages, "one at a time, since");
  return recipe;
}

}  // namespace tessocl::batch
