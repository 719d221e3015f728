// SPDX-License-Identifier: Apache-2.0
//
// All that `batch` needs from the operating system beyond standard C++ and runtime/os.h.

#ifndef TESSOCL_TOOL_BATCH_SYSTEM_H_
#define TESSOCL_TOOL_BATCH_SYSTEM_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "tool/batch/text.h"

namespace tessocl::batch {

struct FileFacts {
  enum class Kind { kUnknown, kFile, kFolder, kOther };

  Kind kind = Kind::kUnknown;
  int error = 0;  // Why it is unknown, as errno.
  uint64_t size = 0;
  int64_t modified = 0;   // Unix nanoseconds.
  uint64_t identity = 0;  // The same for every path to one file.
};

// Follows links.
FileFacts Examine(const std::string& path);

// Every function throws std::system_error, whose text has `name`.
class NewFile {
 public:
  NewFile(const std::string& path, std::string name);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  void Write(std::string_view bytes);
  // Returns when the bytes are on the disk.
  void Flush();

 private:
  [[noreturn]] void Fail() const;

  std::string name_;
  int file_;
};

// Whether `tesseract` can open a path. On Windows it has only the letters of a code page.
bool TesseractCanOpen(const std::string& path);

bool MeansFullDisk(const std::error_code& error);

// Of standard error; 0 if that is no terminal.
int TerminalWidth();

// While it exists, Ctrl-C and its kin only ask for a stop, and a Process can be started. No such
// process, nor any of its children, survives this object or this process.
class Supervision {
 public:
  Supervision();
  ~Supervision();
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;

 private:
  [[maybe_unused]] int lifeline_ = -1;
};

void AskToStop();
bool StopIsAsked();
// Ends this process in the way that a shell expects, if it was a signal that asked.
void ObeySignal();

struct Invocation {
  std::vector<std::string> arguments;
  // Changes to this process's environment. An empty value removes the variable.
  std::map<std::string, std::string> variables = {};
  Sink output = {};
  Sink messages = {};
  // By path. What the program writes to such a file comes here. Only on Windows does it reach a
  // disk.
  std::map<std::string, Sink> files = {};
};

class Process {
 public:
  // Throws std::system_error.
  explicit Process(Invocation invocation);
  // Kills it, if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Feeds the sinks, waiting a moment at most. False once the process has ended and they have all.
  bool Follow();
  void AskToEnd() const;
  // Afterwards: such as "ended with status 1", or nothing for a success.
  std::string Failure() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SYSTEM_H_
