// SPDX-License-Identifier: Apache-2.0
//
// Usage: embedder SCENARIO IMAGE
//
// A program with libtesseract inside. It reads the image in several threads or processes, fails
// unless all agree, and prints the TSV.

#include <allheaders.h>
#include <dlfcn.h>
#include <poll.h>
#include <sys/wait.h>
#include <tesseract/baseapi.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <locale>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

const char* image_file = nullptr;

void Require(bool condition, const std::string& what) {
  if (!condition) {
    std::fprintf(stderr, "embedder: %s\n", what.c_str());
    _exit(EXIT_FAILURE);
  }
}

class Reader {
 public:
  Reader() : pix_(pixRead(image_file)) {
    Require(pix_ != nullptr && api_.Init(nullptr, "eng") == 0, "cannot start");
    api_.SetPageSegMode(tesseract::PSM_AUTO);
  }
  ~Reader() { pixDestroy(&pix_); }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  std::string Read() {
    api_.SetImage(pix_);
    const std::unique_ptr<char[]> text(api_.GetTSVText(0));
    return text ? text.get() : "";
  }

  void End() { api_.End(); }

 private:
  Pix* pix_;
  tesseract::TessBaseAPI api_;
};

// As multiprocessing does, but with exit(), so that the child adds to the report.
std::string ReadInChild(Reader& reader, void (*leave)(int) = std::exit) {
  std::FILE* const result = std::tmpfile();
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);
    std::fputs(reader.Read().c_str(), result);
    std::fflush(result);
    reader.End();
    leave(0);
  }
  int status = -1;
  Require(waitpid(child, &status, 0) == child && status == 0,
          "a child ended with status " + std::to_string(status));
  std::rewind(result);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(result)) != EOF;) {
    text += static_cast<char>(letter);
  }
  std::fclose(result);
  return text;
}

using Texts = std::vector<std::string>;

Texts Threads() {
  std::vector<std::future<std::string>> threads(8);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [] { return Reader().Read(); });
  }
  Texts texts;
  for (auto& thread : threads) {
    texts.push_back(thread.get());
  }
  return texts;
}

Texts ForkFirst() {
  Reader reader;
  return {ReadInChild(reader), reader.Read()};
}

Texts ForkLater() {
  Reader reader;
  return {reader.Read(), ReadInChild(reader), reader.Read()};
}

Texts ForkMeanwhile() {
  Reader forked;
  Reader busy;
  std::atomic<bool> enough = false;
  auto thread = std::async(std::launch::async, [&] {
    std::string text = busy.Read();
    while (!enough) {
      Require(busy.Read() == text, "the thread's results differ");
    }
    return text;
  });
  Texts texts;
  for (int child = 0; child < 5; ++child) {
    texts.push_back(ReadInChild(forked, _exit));
  }
  enough = true;
  texts.push_back(thread.get());
  return texts;
}

// Ends the process while other threads read, and a driver starts or compiles.
[[noreturn]] void ExitMeanwhile(bool from_main) {
  const std::array<Reader*, 2> readers = {new Reader, new Reader};
  // After this, Tesseract's own objects would go, which stock does not always survive either.
  std::atexit([] { _exit(0); });
  for (Reader* const reader : readers) {
    std::thread([reader] {
      while (true) {
        reader->Read();
      }
    }).detach();
  }
  const auto leave = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(std::getenv("TEST_DELAY"))));
    std::exit(0);
  };
  from_main ? leave() : std::thread(leave).join();
  std::abort();
}

std::string DescribeProcess() {
  std::ostringstream text;
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    text << number << ':' << reinterpret_cast<void*>(action.sa_handler) << ':'
         << (action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_RESETHAND | SA_NODEFER | SA_ONSTACK))
         << ':' << sigismember(&blocked, number) << ' ';
  }
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  text << stack.ss_sp << ' ' << std::setlocale(LC_ALL, nullptr) << ' ' << std::locale().name();
#ifdef __GLIBC__
  text << ' ' << fegetexcept();
#endif
  return text.str();
}

Texts State() {
  for (const int number : {SIGINT, SIGTERM, SIGSEGV, SIGFPE, SIGUSR1}) {
    std::signal(number, [](int caught) { _exit(128 + caught); });
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::setlocale(LC_ALL, "C.UTF-8");
#ifdef __GLIBC__
  feenableexcept(FE_DIVBYZERO | FE_OVERFLOW | FE_INVALID);
#endif
  const std::string before = DescribeProcess();
  Texts texts = {Reader().Read()};
  Require(DescribeProcess() == before, "before: " + before + "\nafter: " + DescribeProcess());
  return texts;
}

// Each child of each of its threads.
std::vector<pid_t> ChildrenOf(pid_t parent) {
  std::vector<pid_t> children;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", gone)) {
    pid_t id = 0;
    pid_t its_parent = 0;
    std::string name;
    std::string state;
    if (std::ifstream(entry.path() / "stat") >> id >> name >> state >> its_parent &&
        its_parent == parent && state != "Z") {
      children.push_back(id);
    }
  }
  return children;
}

pid_t Server() {
  const std::vector<pid_t> keepers = ChildrenOf(getpid());
  Require(keepers.size() == 1 && ChildrenOf(keepers[0]).size() == 1, "there is no server");
  return ChildrenOf(keepers[0])[0];
}

// How many filters of system calls it has, or -1 if the kernel does not say.
int FiltersOf(pid_t process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  int count = -1;
  for (std::string word; status >> word && word != "Seccomp_filters:";) {
  }
  status >> count;
  return count;
}

Texts Children() {
  std::signal(SIGCHLD, [](int /*number*/) { _exit(3); });
  Texts texts = {Reader().Read()};
  Require(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) == nullptr, "a driver is loaded");
  Require(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD, "wait sees a child");
  Require(FiltersOf(ChildrenOf(getpid())[0]) > FiltersOf(getpid()) || FiltersOf(getpid()) < 0,
          "the keeper may make any system call");
  kill(Server(), SIGKILL);
  while (!ChildrenOf(getpid()).empty()) {
    usleep(1000);
  }
  Require(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD, "wait sees a dead child");
  return texts;
}

Texts Descriptors() {
  std::array<int, 2> ends{};
  Require(pipe(ends.data()) == 0, "no pipe");
  const int output = dup(STDOUT_FILENO);
  dup2(ends[1], STDOUT_FILENO);
  Texts texts = {Reader().Read()};
  Server();
  dup2(output, STDOUT_FILENO);
  close(ends[1]);
  pollfd reader{ends[0], POLLIN, 0};
  Require(poll(&reader, 1, 0) == 1 && (reader.revents & POLLHUP) != 0, "the pipe is still open");
  return texts;
}

// A process reads, forks, and is killed. Its child, which has all its descriptors, sees the server
// go.
Texts Outlived() {
  std::array<int, 2> ends{};
  Require(pipe(ends.data()) == 0, "no pipe");
  if (fork() == 0) {
    Reader().Read();
    const std::string server = "/proc/" + std::to_string(Server()) + "/exe";
    if (fork() == 0) {
      alarm(300);
      while (access(server.c_str(), F_OK) == 0) {
        usleep(1000);
      }
      _exit(write(ends[1], "!", 1) == 1 ? 0 : 1);
    }
    raise(SIGKILL);
  }
  close(ends[1]);
  char gone = 0;
  Require(read(ends[0], &gone, 1) == 1, "the server lives on");
  return {Reader().Read()};
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, Texts (*)()> scenarios = {
      {"threads", Threads},
      {"fork-first", ForkFirst},
      {"fork-later", ForkLater},
      {"fork-meanwhile", ForkMeanwhile},
      {"exit-in-main", []() -> Texts { ExitMeanwhile(true); }},
      {"exit-in-thread", []() -> Texts { ExitMeanwhile(false); }},
      {"children", Children},
      {"descriptors", Descriptors},
      {"outlived", Outlived},
      {"state", State}};
  Require(argc == 3 && scenarios.count(argv[1]) != 0, "usage: embedder SCENARIO IMAGE");
  image_file = argv[2];
  const Texts texts = scenarios.at(argv[1])();
  for (const std::string& text : texts) {
    Require(text == texts[0], "the results differ");
  }
  std::fputs(texts[0].c_str(), stdout);
}
