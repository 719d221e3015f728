// SPDX-License-Identifier: Apache-2.0
//
// What the tool needs from the operating system beyond the module: programs and their files.

#ifndef TESSOCL_TOOL_PROGRAMS_H_
#define TESSOCL_TOOL_PROGRAMS_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tessocl::os {

struct Command {
  std::vector<std::string> arguments;
  // Changes to this process's environment. An empty value removes the variable.
  std::map<std::string, std::string> variables;
  std::filesystem::path output;
  std::filesystem::path messages;
};

// This process's environment with such changes, and a list of texts as exec takes it.
std::vector<std::string> Environment(const std::map<std::string, std::string>& changes);
std::vector<char*> Pointers(std::vector<std::string>& texts);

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

 private:
  void Reap(bool wait);
  void AskToEnd() const;
  static std::string Describe(int status);
  void ThrowIfFailed() const;

  Command command_;
  int id_ = 0;
  std::optional<int> status_;
  Usage usage_;
};

// A private directory that goes when the object does.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string operator/(const std::string& name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

// The file that `name` runs, searching PATH as a shell does. Empty if there is none.
std::filesystem::path FindProgram(const std::string& name);

// The files of the shared libraries that a program, or a Python's tesserocr, would load here.
std::vector<std::string> LibrariesOf(const std::string& program);

// Loads the library for good. Throws, with the cause, if it can't.
void* LoadLibrarySymbol(const std::string& library, const char* symbol);

// Empty if the file cannot be read.
std::string ReadFile(const std::filesystem::path& path);

}  // namespace tessocl::os

#endif  // TESSOCL_TOOL_PROGRAMS_H_
