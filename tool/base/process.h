// SPDX-License-Identifier: Apache-2.0
//
// Starts another program and talks to it through pipes, by libuv. One thread at a time may use a
// Process. Supervision sees to it that no such program outlives the tool.

#ifndef TESSOCL_TOOL_BASE_PROCESS_H_
#define TESSOCL_TOOL_BASE_PROCESS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tool/base/programs.h"
#include "tool/base/text.h"

namespace tessocl {

struct Invocation {
  std::vector<std::string> arguments;
  // Changes to this process's environment. An empty value removes the variable.
  std::map<std::string, std::string> variables = {};
  Sink output = {};
  Sink messages = {};
  // By path. What the program writes to such a file comes here. Only on Windows does it reach a
  // disk.
  std::map<std::string, Sink> files = {};
  // If set, the program has a two-way pipe as descriptor 3, and this gets what it writes there.
  Sink replies = {};
  // Files that take the place of `output` and `messages`.
  const File* output_file = nullptr;
  const File* messages_file = nullptr;
  // It goes on if this process or its group is killed, even under Supervision.
  bool survives = false;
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
  // Feeds them all that has been written. The program must be waiting for a request.
  void Drain();
  // For a process without sinks, in place of Follow. Whether it has ended.
  bool Reap(bool wait);

  // These use the two-way pipe.
  void Send(std::string request);
  void HangUp();

  int id() const;
  void AskToEnd() const;
  // Afterwards: such as "ended with status 1", or nothing for a success.
  std::string Failure() const;
  // After Reap.
  os::Usage usage() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// While it exists, Ctrl-C and its kin only ask for a stop. No Process, nor any of its children,
// survives this process. Except on Windows, that needs a guardian.
class Supervision {
 public:
  explicit Supervision(const Guardian* on_duty);
  ~Supervision();
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
};

void AskToStop();
bool StopIsAsked();
// Ends this process in the way that a shell expects, if it was a signal that asked.
void ObeySignal();

}  // namespace tessocl

#endif  // TESSOCL_TOOL_BASE_PROCESS_H_
