// SPDX-License-Identifier: Apache-2.0
//
// Finds programs and the libraries that they load, and runs a program while measuring its time and
// memory.

#ifndef TESSOCL_TOOL_BASE_PROGRAMS_H_
#define TESSOCL_TOOL_BASE_PROGRAMS_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tool/base/scratch.h"

namespace tessocl::os {

struct Command {
  std::vector<std::string> arguments;
  // Changes to this process's environment. An empty value removes the variable.
  std::map<std::string, std::string> variables;
  std::filesystem::path output;
  std::filesystem::path messages;
};

struct Usage {
  double cpu_seconds = 0;
  double peak_megabytes = 0;  // Never less than this process's peak when it started the child.
};

class Child {
 public:
  // Throws if the program cannot be started.
  explicit Child(Command command);
  // Ends the child if it still runs.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // These throw, with the child's last messages, if it failed.
  bool Running();
  Usage Wait();
  Usage Stop();
  int id() const;

 private:
  Command command_;
  std::unique_ptr<Process> process_;
};

// The file that `name` runs, searching PATH as a shell does. Empty if there is none.
std::filesystem::path FindProgram(const std::string& name);

// The files of the shared libraries that a program, or a Python's tesserocr, would load here.
// Throws if that Python cannot import it, with Python's words for the cause.
std::vector<std::string> LibrariesOf(const std::string& program);

// Loads the library for good. Throws, with the cause, if it can't.
void* LoadLibrarySymbol(const std::string& library, const char* symbol);

}  // namespace tessocl::os

#endif  // TESSOCL_TOOL_BASE_PROGRAMS_H_
