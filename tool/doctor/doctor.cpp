// SPDX-License-Identifier: Apache-2.0

#include "tool/doctor/doctor.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "common/settings.h"
#include "opencl_device_selection.h"
#include "runtime/errors.h"
#include "server/private_server.h"
#include "tessocl/interface.h"
#include "tool/base/library.h"
#include "tool/base/printing.h"
#include "tool/base/programs.h"
#include "tool/devices/devices.h"
#ifdef TESSOCL_WITH_SERVER
#include "server/socket.h"
#endif

namespace tessocl {
namespace {

namespace fs = std::filesystem;

// Empty if there is none. A library, such as a Python extension, need not be executable.
fs::path Locate(const std::string& program) {
  const fs::path found = os::FindProgram(program);
  return found.empty() && fs::path(program).has_parent_path() && fs::is_regular_file(program)
             ? fs::absolute(program).lexically_normal()
             : found.lexically_normal();
}

// Empty if the program uses none.
fs::path LibraryOf(const fs::path& program) {
  const std::vector<std::string> all = os::LibrariesOf(program.string());
  const auto library = std::find_if(all.begin(), all.end(), IsTesseractLibrary);
  if (library != all.end()) {
    return fs::absolute(*library).lexically_normal();
  }
  return ExamineLibrary(program).tesseract ? program : fs::path();
}

// Of texts like "5.3.0", "v5.5.0.20241111" and "5.3.4-12-g1a2b".
std::array<int, 3> Numbers(const std::string& version) {
  std::array<int, 3> numbers{};
  std::istringstream text(version.substr(version.rfind('v', 0) == 0 ? 1 : 0));
  for (int& number : numbers) {
    (text >> number).ignore();
  }
  return numbers;
}

// A later release has more functions, and another major one has another soname.
bool CanStandIn(const Library& ours, const Library& theirs) {
  return theirs.version.empty() || (Numbers(ours.version)[0] == Numbers(theirs.version)[0] &&
                                    Numbers(ours.version) >= Numbers(theirs.version));
}

constexpr const char* kOtherVersion =
    "it and the library are of different versions, so Tesseract's own code does the work";

// Empty if the library can use it.
std::string WhyUnloadable(const std::string& module, const Library& library) {
  try {
    const auto entry =
        reinterpret_cast<TessOclEntryPoint>(os::LoadLibrarySymbol(module, TESSOCL_ENTRY_POINT));
    return entry(TESSOCL_TABLE_VERSION) != nullptr && library.same_interface ? "" : kOtherVersion;
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

// The name of its device, or nothing if none answers.
std::optional<std::string> AskServer([[maybe_unused]] const std::string& socket) {
#ifdef TESSOCL_WITH_SERVER
  try {
    return ConnectToServer(socket)->name();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
  }
#endif
  return std::nullopt;
}

std::string Quoted(const fs::path& path) {
  std::string quoted = "'";
  for (const char letter : path.string()) {
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return quoted + "'";
}

class Doctor {
 public:
  explicit Doctor(const DoctorOptions& options) : options_(options) {
    if (const fs::path library = FindLibrary(); !library.empty()) {
      CheckModule(library);
    }
    CheckDevices();
    Advise("Nothing; all is in place.");
  }

  const JsonValue& findings() const { return findings_; }

  void Print() const {
    for (const auto& [label, text] : lines_) {
      std::cout << std::left << std::setw(9) << label << Printable(text) << '\n';
    }
    std::cout << "\nNext: " << Printable(findings_["next"]) << '\n';
  }

 private:
  // The first advice stands.
  void Advise(const std::string& step) {
    if (findings_["next"].is_null()) {
      findings_["next"] = step;
    }
  }

  void Note(const char* key, const JsonValue& value, const std::string& text) {
    findings_[key] = value;
    lines_.emplace_back(key, text);
  }

  fs::path FindLibrary() {
    program_ = Locate(options_.program);
    if (program_.empty()) {
      Note("program", nullptr, "there is no " + options_.program);
      Advise(options_.program == "tesseract" ? HowToGetOurs({}) : "Name a program that exists.");
      return {};
    }
    Note("program", program_.string(), program_.string());
    fs::path library;
    try {
      library = LibraryOf(program_);
    } catch (const std::runtime_error& error) {
      const std::string cause = error.what();
      const bool absent = cause.find("No module named 'tesserocr'") != cause.npos;
      Note("library", nullptr,
           absent ? "this Python has no tesserocr" : "it cannot import tesserocr: " + cause);
      Advise(absent ? "Install tesserocr in this Python. For pytesseract or OCRmyPDF, which run "
                      "`tesseract`, call the doctor without a program."
                    : "Mend tesserocr. If it lacks a symbol, the libtesseract that it finds is "
                      "older than the one it was built for.");
      return {};
    }
    if (library.empty()) {
      Note("library", nullptr, "it finds no libtesseract, or needs none");
      Advise("If this program runs `tesseract`, call the doctor without it.");
    } else {
      Note("library", library.string(), library.string());
    }
    return library;
  }

  std::string HowToGetOurs(const Library& present) const {
    const fs::path own = Locate(options_.own_tesseract);
    const fs::path library = own.empty() ? own : LibraryOf(own);
    const Library ours = library.empty() ? Library() : ExamineLibrary(library);
    if (!ours.patched) {
      return "Install the patched Tesseract, with ./quickstart --install in the project's source.";
    }
    if (program_.empty() || program_.stem() == "tesseract") {
      return "export PATH=" + Quoted(own.parent_path()) + ":\"$PATH\"";
    }
    if (!CanStandIn(ours, present)) {
      return "It uses Tesseract " + present.version + ", for which our " + ours.version +
             " cannot stand in. " +
             (Numbers(present.version)[0] < Numbers(ours.version)[0]
                  ? "Build the program again, against ours."
                  : "Build ours from that release, with ./quickstart --tesseract=SOURCE.");
    }
    // A program's own search path may come before that variable.
    const std::string folder = library.parent_path().string();
    return Getenv("LD_LIBRARY_PATH").find(folder) == std::string::npos
               ? "export LD_LIBRARY_PATH=" + Quoted(folder)
               : "Start it with LD_PRELOAD=" + Quoted(library);
  }

  void CheckModule(const fs::path& file) {
    const Library library = ExamineLibrary(file);
    std::string left_out;
    for (const std::string& name : library.left_out.value_or(std::vector<std::string>())) {
      left_out += (left_out.empty() ? "yes, without " : ", ") + name;
    }
    Note("patched", library.patched,
         !library.patched    ? "no; this is stock Tesseract"
         : !library.left_out ? "yes, by release 1.0.0"
         : left_out.empty()  ? "yes, with the whole series"
                             : left_out);
    if (!library.patched) {
      Advise(HowToGetOurs(library));
      return;
    }
    findings_["left_out"] = library.left_out ? JsonValue(*library.left_out) : JsonValue();
    if (library.module.empty()) {
      Note("module", nullptr, "none; this Tesseract was built without --enable-opencl");
      Advise("Build Tesseract again with --enable-opencl.");
      return;
    }
    const std::string named = GetSettings().module;
    const std::string module = named.empty() ? library.module : named;
    const std::string problem = WhyUnloadable(module, library);
    Note("module", module, problem.empty() ? module : "it does not load: " + problem);
    findings_["module_loads"] = problem.empty();
    if (problem == kOtherVersion) {
      Advise("Update the module and the patched Tesseract to release " PACKAGE_VERSION ".");
    } else if (problem.empty() && !fs::exists(ServerBeside(module))) {
      Advise("Install " + ServerBeside(module).string() + ", without which no device is used.");
    } else if (!problem.empty()) {
      Advise(!named.empty()       ? "Unset TESSERACT_OPENCL_MODULE, or correct it."
             : fs::exists(module) ? "Install what the module lacks, or build it again."
                                  : "Install the module as " + module + ".");
    }
  }

  void CheckDevices() {
    const Settings& settings = GetSettings();
    const bool off = ModeOf(settings.device) == DeviceMode::kOff;
    if (!off && !settings.server.empty()) {
      const std::optional<std::string> device = AskServer(settings.server);
      const bool named = device && !device->empty();
      Note("device", named ? JsonValue(*device) : JsonValue(), named ? *device : "none");
      Note("server", device ? JsonValue(settings.server) : JsonValue(),
           (device ? "it answers at " : "none answers at ") + settings.server);
      if (!device) {
        Advise("Start `tesseract-opencl serve`, or unset TESSERACT_OPENCL_SERVER.");
      }
      return;
    }
    const JsonValue found = DescribeDevices(settings.device);
    const JsonValue& rows = found["devices"];
    const auto used = std::find_if(rows.begin(), rows.end(),
                                   [](const JsonValue& row) { return row["used"] == true; });
    Note("device", used != rows.end() ? used->at("name") : JsonValue(), found["summary"]);
    const bool running = !off && !AskServer("auto").value_or("").empty();
    Note("server", nullptr, running ? "one runs, but is not asked for" : "none is asked for");
    if (running) {
      Advise("export TESSERACT_OPENCL_SERVER=auto");
    } else if (used != rows.end() && found["profiled"] == false) {
      Advise("Run `tesseract-opencl profile`.");
    } else if (used == rows.end() && !off) {
      Advise("Nothing, unless there is a GPU; then see `tesseract-opencl devices`.");
    }
  }

  const DoctorOptions& options_;
  fs::path program_;
  JsonValue findings_ = {{"program", nullptr},  {"library", nullptr}, {"patched", false},
                         {"left_out", nullptr}, {"module", nullptr},  {"module_loads", false},
                         {"device", nullptr},   {"server", nullptr},  {"next", nullptr}};
  std::vector<std::pair<std::string, std::string>> lines_;
};

}  // namespace

int RunDoctor(const DoctorOptions& options) {
  const Doctor doctor(options);
  options.json ? PrintJson(doctor.findings()) : doctor.Print();
  return doctor.findings()["module_loads"] == true ? 0 : 1;
}

}  // namespace tessocl
