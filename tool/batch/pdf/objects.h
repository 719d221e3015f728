// SPDX-License-Identifier: Apache-2.0
//
// Small tools for libqpdf's objects. Only one thread at a time may use the objects of one PDF.

#ifndef TESSOCL_TOOL_BATCH_PDF_OBJECTS_H_
#define TESSOCL_TOOL_BATCH_PDF_OBJECTS_H_

#include <memory>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFMatrix.hh>
#include <qpdf/QPDFObjectHandle.hh>
#include <qpdf/QPDFWriter.hh>
#include <string>
#include <vector>

#include "tool/base/files.h"

namespace tessocl::batch {

using Object = QPDFObjectHandle;

// The limits that docs/batch.md states.
constexpr int kDeepestNesting = 64;
constexpr size_t kMostContentBytes = size_t{1} << 29;

// Neither prints warnings.
std::shared_ptr<QPDF> NewPdf();
std::shared_ptr<QPDF> EmptyPdf();

// These take objects of any type, and give null or nothing for a wrong one.
Object Entry(Object holder, const std::string& key);  // Of a dictionary or a stream.
std::string NameIn(Object object);
double NumberIn(Object object, double otherwise = 0);
bool IsTrue(Object object);
std::vector<Object> ItemsOf(Object object);  // A single object counts as a list of one.

// Passes the data on, and returns false if it is damaged or has an image's own coding.
bool Decode(Object stream, const Sink& take,
            qpdf_stream_decode_level_e level = qpdf_dl_specialized);

// The operations of a page or a form. Throws BadFile.
std::string ContentOf(Object holder);

// Streams keep their coding. `prepare` may set more.
void WritePdf(QPDF& pdf, const Sink& take,
              const std::function<void(QPDFWriter&)>& prepare = nullptr);

// Holds streams' data on the disk until the PDF is written, so that memory does not grow.
class StreamStore {
 public:
  struct Stored {
    uint64_t offset = 0;
    size_t size = 0;
  };

  explicit StreamStore(const Folder& folder) : file_(folder) {}

  Stored Add(std::string_view data);
  // The stream's dictionary must say how the data is coded.
  void Attach(Object stream, Stored stored) const;

  Stored AddCompressed(const std::string& data);
  Object AttachCompressed(Object stream, Stored stored) const;

 private:
  TemporaryFile file_;
  uint64_t size_ = 0;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_OBJECTS_H_
