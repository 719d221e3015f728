// SPDX-License-Identifier: Apache-2.0
//
// Starts a server on each device for the length of the job, and tells each worker, a `tesseract`
// process, which one to use. The workers share the servers, so that each driver starts only once.

#ifndef TESSOCL_TOOL_BATCH_SERVERS_H_
#define TESSOCL_TOOL_BATCH_SERVERS_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tool/base/files.h"
#include "tool/base/text.h"
#include "tool/batch/options.h"

namespace tessocl::batch {

class Servers {
 public:
  // Waits for the devices that the user names, and throws WrongCall if one of `--devices` fails.
  // With none named, it looks for GPUs in the background once there is work for them, unless all of
  // that starts at once, before a server could be ready. `log` gets lines for the user.
  Servers(const Options& options, const Folder& temporary, uint64_t files, uint64_t jobs, Sink log);
  ~Servers();
  Servers(const Servers&) = delete;
  Servers& operator=(const Servers&) = delete;

  // Any thread may call these two. The first tells of a document that a device would help with, and
  // of whether it comes in one call.
  void Expect(uint64_t pages, bool in_one_call);
  // The variables that lead the worker with that number to its device, for a call of that length.
  // Small images get one only if the user has named it.
  std::map<std::string, std::string> Route(size_t worker, uint64_t pages, bool small);

 private:
  void Start(const std::vector<std::string>& devices);
  void Serve(const std::string& device, const std::string& socket);
  void StartOnGpus();
  void Stop();

  const Options& options_;
  const Folder& temporary_;
  const Sink log_;
  const uint64_t files_;
  const uint64_t jobs_;
  bool automatic_ = false;
  bool searching_ = false;
  std::atomic<bool> ending_ = false;

  std::mutex mutex_;
  std::condition_variable settled_;
  size_t starting_ = 0;
  std::vector<std::string> sockets_;  // Of those that serve.
  std::string failure_;

  std::future<void> search_;
  std::vector<std::future<void>> servers_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_SERVERS_H_
