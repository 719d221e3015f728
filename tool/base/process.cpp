// SPDX-License-Identifier: Apache-2.0

#include "tool/base/process.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>

#include "runtime/paths.h"
#include "tool/base/scratch.h"
#include "tool/base/system.h"

namespace tessocl {
namespace {

constexpr uint64_t kMomentMilliseconds = 50;
constexpr int kNoSignal = -1;

std::atomic<int> stop_cause = 0;
std::atomic<bool> supervised = false;
std::atomic<const Guardian*> guardian = nullptr;

void TellGuardian(int group, bool runs) {
  if (const Guardian* const told = guardian) {
    told->Watch(group, runs);
  }
}

std::vector<std::string> Environment(const std::map<std::string, std::string>& changes) {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  std::vector<std::string> entries;
  for (int index = 0; index < count; ++index) {
    if (changes.count(items[index].name) == 0) {
      entries.emplace_back(items[index].name).append("=").append(items[index].value);
    }
  }
  uv_os_free_environ(items, count);
  for (const auto& [name, value] : changes) {
    if (!value.empty()) {
      entries.emplace_back(name).append("=").append(value);
    }
  }
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

uv_stdio_container_t Inherited(int descriptor) {
  uv_stdio_container_t stream{UV_INHERIT_FD, {}};
  stream.data.fd = descriptor;
  return stream;
}

void Close(int descriptor) {
  uv_fs_t request;
  uv_fs_close(nullptr, &request, descriptor, nullptr);
}

}  // namespace

// Each process has a loop of its own, which runs only while its owner waits.
struct Process::State {
  struct Source {
    uv_pipe_t pipe;
    const Sink* sink;
  };

  State() {
    if (const int result = uv_loop_init(&loop); result < 0) {
      ThrowUvError(result, "cannot start a program");
    }
    loop.data = this;
    uv_timer_init(&loop, &timer);
  }

  ~State() {
    CloseTheirEnds();
    uv_walk(
        &loop,
        [](uv_handle_t* handle, void*) {
          if (uv_is_closing(handle) == 0) {
            uv_close(handle, nullptr);
          }
        },
        nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  Source& AddSource(const Sink& sink) {
    Source& source = sources.emplace_back(Source{{}, &sink});
    uv_pipe_init(&loop, &source.pipe, 0);
    source.pipe.data = &source;
    return source;
  }

  // libuv's own pipes are sockets, which a script cannot open as /dev/stderr.
  uv_stdio_container_t StreamTo(const Sink& sink, const File* file) {
    if (file != nullptr || !sink) {
      return file != nullptr ? Inherited(file->descriptor()) : uv_stdio_container_t{UV_IGNORE, {}};
    }
    std::array<uv_file, 2> ends{};
    if (const int result = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); result < 0) {
      ThrowUvError(result, "cannot make a pipe");
    }
    uv_pipe_open(&AddSource(sink).pipe, ends[0]);
    their_ends.push_back(ends[1]);
    return Inherited(ends[1]);
  }

  void CloseTheirEnds() {
    for (const int end : std::exchange(their_ends, {})) {
      Close(end);
    }
  }

  static void Allocate(uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
    auto& block = static_cast<State*>(handle->loop->data)->block;
    *buffer = uv_buf_init(block.data(), block.size());
  }

  // No exception may pass through libuv.
  static void OnBytes(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    State& state = *static_cast<State*>(stream->loop->data);
    if (size < 0) {
      uv_read_stop(stream);
    } else if (size > 0 && !state.error) {
      state.fed = true;
      try {
        (*static_cast<Source*>(stream->data)->sink)({buffer->base, static_cast<size_t>(size)});
      } catch (...) {
        state.error = std::current_exception();
      }
    }
  }

  static void OnExit(uv_process_t* process, int64_t status, int signal) {
    static_cast<State*>(process->loop->data)->exit = os::Exit{status, signal};
  }

  void Run(uv_run_mode mode) {
    uv_run(&loop, mode);
    if (error) {
      std::rethrow_exception(error);
    }
  }

  Invocation invocation;
  uv_loop_t loop{};
  uv_timer_t timer{};
  uv_process_t process{};
  std::list<Source> sources;
  uv_stream_t* channel = nullptr;
  std::vector<int> their_ends;
  std::array<char, 1 << 16> block;
  bool leads_group = false;
  bool fed = false;
  std::exception_ptr error;
  std::optional<os::Exit> exit;
};

Process::Process(Invocation invocation) : state_(std::make_unique<State>()) {
  State& state = *state_;
  Invocation& call = state.invocation = std::move(invocation);
  for (const auto& [path, sink] : call.files) {
    if (const int pipe = os::MakeNamedPipe(path); pipe >= 0) {
      uv_pipe_open(&state.AddSource(sink).pipe, pipe);
    }
  }
  std::vector<uv_stdio_container_t> streams = {{UV_IGNORE, {}},
                                               state.StreamTo(call.output, call.output_file),
                                               state.StreamTo(call.messages, call.messages_file)};
  if (call.replies) {
    state.channel = reinterpret_cast<uv_stream_t*>(&state.AddSource(call.replies).pipe);
    streams.push_back(
        {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE),
         {state.channel}});
  }
  std::vector<std::string> environment = Environment(call.variables);
  std::vector<char*> variables = Pointers(environment);
  std::vector<char*> arguments = Pointers(call.arguments);
  // On Windows, libuv itself ends the children with this process.
  state.leads_group = supervised && !os::kWindows && !call.survives;
  uv_process_options_t options{};
  options.exit_cb = State::OnExit;
  options.file = arguments.at(0);
  options.args = arguments.data();
  options.env = variables.data();
  options.flags = state.leads_group || call.survives ? UV_PROCESS_DETACHED : 0;
  options.stdio_count = static_cast<int>(streams.size());
  options.stdio = streams.data();
  if (const int result = uv_spawn(&state.loop, &state.process, &options); result < 0) {
    ThrowUvError(result, "cannot run " + call.arguments[0]);
  }
  state.CloseTheirEnds();
  if (state.leads_group) {
    TellGuardian(state.process.pid, /*runs=*/true);
  }
  for (State::Source& source : state.sources) {
    uv_read_start(reinterpret_cast<uv_stream_t*>(&source.pipe), State::Allocate, State::OnBytes);
  }
}

Process::~Process() {
  State& state = *state_;
  if (!state.exit) {
    uv_kill(state.leads_group ? -state.process.pid : state.process.pid, SIGKILL);
    Reap(/*wait=*/true);
  }
  if (state.leads_group) {
    TellGuardian(state.process.pid, /*runs=*/false);
  }
}

bool Process::Follow() {
  State& state = *state_;
  if (!state.exit) {
    uv_update_time(&state.loop);
    uv_timer_start(
        &state.timer, [](uv_timer_t*) {}, kMomentMilliseconds, kMomentMilliseconds);
    state.Run(UV_RUN_ONCE);
  }
  if (state.exit) {
    Drain();
  }
  return !state.exit;
}

void Process::Drain() {
  State& state = *state_;
  do {
    state.fed = false;
    state.Run(UV_RUN_NOWAIT);
  } while (state.fed);
  for (const auto& [path, sink] : state.invocation.files) {
    if (os::kWindows && Examine(path).error == 0) {
      File(path, File::Mode::kRead).ReadAll(sink);
      std::filesystem::remove(AsPath(path));
    }
  }
}

bool Process::Reap(bool wait) {
  if (!state_->exit) {
    state_->exit = os::Reap(state_->process, wait);
  }
  return state_->exit.has_value();
}

// If the program has ended, Follow tells.
void Process::Send(std::string request) {
  struct Write : uv_write_t {
    std::string bytes;
  };
  auto* const write = new Write{{}, std::move(request)};
  const uv_buf_t buffer = uv_buf_init(write->bytes.data(), write->bytes.size());
  const auto forget = [](uv_write_t* done, int) { delete static_cast<Write*>(done); };
  if (uv_write(write, state_->channel, &buffer, 1, forget) < 0) {
    forget(write, 0);
  }
}

void Process::HangUp() {
  if (uv_stream_t* const channel = std::exchange(state_->channel, nullptr)) {
    uv_close(reinterpret_cast<uv_handle_t*>(channel), nullptr);
  }
}

int Process::id() const {
  return state_->process.pid;
}

void Process::AskToEnd() const {
  if (!state_->exit) {
    uv_process_kill(&state_->process, SIGTERM);
  }
}

std::string Process::Failure() const {
  const os::Exit& exit = state_->exit.value();
  if (exit.signal == SIGKILL) {
    return "was killed, perhaps for want of memory";
  }
#ifdef _WIN32
  // An exception's code has the highest two bits set.
  if (exit.status >> 30 == 3) {
    return "crashed (exception " + Hexadecimal(exit.status).substr(8) + ')';
  }
#else
  if (exit.signal != 0) {
    return std::string("crashed (") + strsignal(exit.signal) + ')';
  }
#endif
  return exit.status == 0 ? "" : "ended with status " + std::to_string(exit.status);
}

os::Usage Process::usage() const {
  return state_->exit.value().usage;
}

Supervision::Supervision(const Guardian* on_duty) {
  os::PrepareToSupervise([](int number) { stop_cause = number; });
  guardian = on_duty;
  supervised = true;
}

Supervision::~Supervision() {
  supervised = false;
  guardian = nullptr;
}

void AskToStop() {
  int none = 0;
  stop_cause.compare_exchange_strong(none, kNoSignal);
}

bool StopIsAsked() {
  return stop_cause != 0;
}

void ObeySignal() {
  if (const int number = stop_cause; number > 0) {
    os::DieOf(number);
  }
}

}  // namespace tessocl
