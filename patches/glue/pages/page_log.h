// SPDX-License-Identifier: Apache-2.0
//
// Records the messages and the output of a page that is read ahead of time, and replays them once
// the pages before it are written. So they come in the same order as in stock Tesseract.

#ifndef TESSOCL_GLUE_PAGES_PAGE_LOG_H_
#define TESSOCL_GLUE_PAGES_PAGE_LOG_H_

#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace tessocl::glue {

class PageLog {
 public:
  enum class Channel { kTesseract, kLeptonica, kOutput };

  // While it lives, this thread's text goes to `log`, or is printed if that is null.
  class Recording {
   public:
    explicit Recording(PageLog* log);
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

   private:
    PageLog* outer_;
  };

  PageLog() = default;
  ~PageLog() { Collect(); }
  PageLog(const PageLog&) = delete;
  PageLog& operator=(const PageLog&) = delete;

  static PageLog* OfThisThread();

  // Extends recordings to Leptonica's messages. That is for the command only: another program may
  // have a handler of its own, and Leptonica can't say so.
  static void IncludeLeptonica();

  void Add(Channel channel, std::string text);
  // Takes what Tesseract prints.
  FILE* Stream();

  // Prints the messages, and hands a renderer's output to `write`, in the pieces it came in.
  void Replay(const std::function<void(const std::string&)>& write = nullptr);

  size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    Channel channel;
    std::string text;
  };

  // Closes the stream, and makes an entry of its text.
  void Collect();

  FILE* stream_ = nullptr;
  char* stream_text_ = nullptr;
  size_t stream_size_ = 0;
  std::vector<Entry> entries_;
  size_t bytes_ = 0;
};

}  // namespace tessocl::glue

#endif  // TESSOCL_GLUE_PAGES_PAGE_LOG_H_
