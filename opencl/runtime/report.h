// SPDX-License-Identifier: Apache-2.0
//
// Counts how much of each stage's work ran on the device and how much on the CPU, and makes the
// line of JSON that TESSERACT_OPENCL_REPORT asks for.

#ifndef TESSOCL_RUNTIME_REPORT_H_
#define TESSOCL_RUNTIME_REPORT_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace tessocl {

class Report {
 public:
  struct Totals {
    int64_t device = 0;
    int64_t host = 0;
    double milliseconds = 0;  // In calls to the device, copies included.
    // In the caller's own code. The work is an image's bytes, or weights times time steps.
    double host_milliseconds = 0;
    double host_work = 0;
  };

  void SetDevice(const std::string& name);
  void SetNative(const std::string& instruction_set);
  void Add(const std::string& stage, const Totals& amounts);
  void AddFailure();
  void NoteModel(bool integer);
  void NoteFused(bool fused);

  // One line, with its line feed.
  std::string Json() const;

 private:
  mutable std::mutex mutex_;
  std::string device_ = "none";
  std::string native_ = "none";
  std::map<std::string, Totals> stages_;
  int64_t failures_ = 0;
  bool float_model_ = false;
  bool fused_ = false;
};

}  // namespace tessocl

#endif  // TESSOCL_RUNTIME_REPORT_H_
