// SPDX-License-Identifier: Apache-2.0

#include "tool/programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "runtime/os.h"

extern "C" char** environ;

namespace tessocl::os {
namespace {

namespace fs = std::filesystem;

constexpr size_t kQuotedMessageBytes = 1000;
#ifdef __APPLE__
constexpr double kPeakUnitsInMegabyte = 1 << 20;
#else
constexpr double kPeakUnitsInMegabyte = 1 << 10;
#endif

double Seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::vector<std::string> Environment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (changes.count(text.substr(0, text.find('='))) == 0) {
      entries.push_back(text);
    }
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) {
      entries.emplace_back(name).append("=").append(value);
    }
  }
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

Child::Child(Command command) : command_(std::move(command)) {
  std::vector<std::string> environment = Environment(command_.variables);
  constexpr int kCreate = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, command_.output.c_str(), kCreate, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, command_.messages.c_str(), kCreate, 0600);
  const std::string& program = command_.arguments.at(0);
  const int error = posix_spawnp(&id_, program.c_str(), &files, nullptr,
                                 Pointers(command_.arguments).data(), Pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + program);
  }
}

Child::~Child() {
  if (!status_) {
    kill(id_, SIGTERM);
    Reap(0);
  }
}

void Child::Reap(int flags) {
  int status = -1;
  rusage usage{};
  pid_t ended = 0;
  do {
    ended = wait4(id_, &status, flags, &usage);
  } while (ended < 0 && errno == EINTR);
  if (ended != 0) {
    status_ = status;
    usage_ = {Seconds(usage.ru_utime) + Seconds(usage.ru_stime),
              static_cast<double>(usage.ru_maxrss) / kPeakUnitsInMegabyte};
  }
}

void Child::ThrowIfFailed() const {
  const int status = status_.value_or(0);
  if (status == 0) {
    return;
  }
  std::string messages = ReadFile(command_.messages);
  messages.erase(messages.find_last_not_of('\n') + 1);
  messages.erase(0, messages.size() - std::min(messages.size(), kQuotedMessageBytes));
  throw std::runtime_error(command_.arguments[0] + " ended with " +
                           (WIFEXITED(status) ? "status " + std::to_string(WEXITSTATUS(status))
                                              : "signal " + std::to_string(WTERMSIG(status))) +
                           (messages.empty() ? "" : ":\n" + messages));
}

bool Child::Running() {
  if (!status_) {
    Reap(WNOHANG);
  }
  ThrowIfFailed();
  return !status_;
}

Usage Child::Wait() {
  if (!status_) {
    Reap(0);
  }
  ThrowIfFailed();
  return usage_;
}

Usage Child::Stop() {
  if (!status_) {
    kill(id_, SIGTERM);
  }
  return Wait();
}

Scratch::Scratch() {
  std::string name = fs::absolute(fs::temp_directory_path() / "tesseract-opencl-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path FindProgram(const std::string& name) {
  const bool has_directory = name.find('/') != std::string::npos;
  std::istringstream directories(has_directory ? "." : Getenv("PATH"));
  for (std::string directory; std::getline(directories, directory, ':');) {
    const fs::path file = fs::path(directory) / name;
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) {
      return fs::absolute(file);
    }
  }
  return {};
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace tessocl::os
