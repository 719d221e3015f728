// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/objects.h"

#include <qpdf/Pl_Flate.hh>

#include "tool/base/errors.h"
#include "tool/batch/pdf/pdf.h"
#include "tool/batch/store/draft.h"

namespace tessocl::batch {
namespace {

// libqpdf turns an exception into a warning, so this keeps it for later.
class SinkPipeline : public Pipeline {
 public:
  explicit SinkPipeline(Sink take) : Pipeline("sink", nullptr), take_(std::move(take)) {}

  void write(const unsigned char* data, size_t size) override {
    Rethrow();
    try {
      take_({reinterpret_cast<const char*>(data), size});
    } catch (...) {
      error_ = std::current_exception();
      throw;
    }
  }
  void finish() override {}

  void Rethrow() const {
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

 private:
  Sink take_;
  std::exception_ptr error_;
};

uint64_t DigestOfPdf(const std::string& path) {
  const std::shared_ptr<QPDF> pdf = NewPdf();
  pdf->processFile(path.c_str());
  Object trailer = pdf->getTrailer();
  trailer.removeKey("/ID");
  if (Object facts = trailer.getKey("/Info"); facts.isDictionary()) {
    facts.removeKey("/CreationDate");
    facts.removeKey("/ModDate");
  }
  ContentDigest digest;
  WritePdf(
      *pdf, [&](std::string_view bytes) { digest.Add(bytes); },
      [](QPDFWriter& writer) {
        writer.setPreserveEncryption(false);
        writer.setStaticID(true);
        writer.setObjectStreamMode(qpdf_o_disable);
      });
  return digest.value();
}

}  // namespace

std::shared_ptr<QPDF> NewPdf() {
  auto pdf = std::make_shared<QPDF>();
  pdf->setSuppressWarnings(true);
  return pdf;
}

std::shared_ptr<QPDF> EmptyPdf() {
  std::shared_ptr<QPDF> pdf = NewPdf();
  pdf->emptyPDF();
  return pdf;
}

Object Entry(Object holder, const std::string& key) {
  return holder.isStream()       ? holder.getDict().getKey(key)
         : holder.isDictionary() ? holder.getKey(key)
                                 : Object::newNull();
}

std::string NameIn(Object object) {
  return object.isName() ? object.getName() : "";
}

double NumberIn(Object object, double otherwise) {
  return object.isNumber() ? object.getNumericValue() : otherwise;
}

bool IsTrue(Object object) {
  return object.isBool() && object.getBoolValue();
}

std::vector<Object> ItemsOf(Object object) {
  return object.isArray()  ? object.getArrayAsVector()
         : object.isNull() ? std::vector<Object>()
                           : std::vector{object};
}

bool Decode(Object stream, const Sink& take, qpdf_stream_decode_level_e level) {
  SinkPipeline pipeline(take);
  bool decoded = false;
  const bool whole = stream.pipeStreamData(&pipeline, &decoded, 0, level);
  pipeline.Rethrow();
  return whole && (decoded || level == qpdf_dl_none);
}

std::string ContentOf(Object holder) {
  std::string content;
  const auto append = [&](std::string_view bytes) {
    if (content.append(bytes).size() > kMostContentBytes) {
      throw BadFile("its content is longer than the limit of 512 MB");
    }
  };
  Object streams = holder.isStream() ? holder : Entry(holder, "/Contents");
  // A reference to nothing is a lost stream, and no blank page.
  for (Object stream :
       streams.isIndirect() && streams.isNull() ? std::vector{streams} : ItemsOf(streams)) {
    if (!stream.isStream() || !Decode(stream, append)) {
      throw BadFile("its content is missing or cannot be decoded");
    }
    content += '\n';
  }
  return content;
}

void WritePdf(QPDF& pdf, const Sink& take, const std::function<void(QPDFWriter&)>& prepare) {
  // The writer gives a few bytes at a time.
  std::string block;
  SinkPipeline pipeline([&](std::string_view bytes) {
    if (block.append(bytes).size() >= size_t{1} << 16) {
      take(block);
      block.clear();
    }
  });
  QPDFWriter writer(pdf);
  writer.setOutputPipeline(&pipeline);
  writer.setDecodeLevel(qpdf_dl_none);
  if (prepare) {
    prepare(writer);
  }
  writer.write();
  take(block);
}

StreamStore::Stored StreamStore::Add(std::string_view data) {
  file_.file().Write(data);
  size_ += data.size();
  return {size_ - data.size(), data.size()};
}

void StreamStore::Attach(Object stream, Stored stored) const {
  stream.replaceStreamData(
      [this, stored](Pipeline* pipeline) {
        const std::string data = file_.file().Read(stored.offset, stored.size);
        pipeline->write(reinterpret_cast<const unsigned char*>(data.data()), data.size());
        pipeline->finish();
      },
      Entry(stream, "/Filter"), Entry(stream, "/DecodeParms"));
}

StreamStore::Stored StreamStore::AddCompressed(const std::string& data) {
  std::string compressed;
  SinkPipeline end(Into(compressed));
  Pl_Flate flate("compress", &end, Pl_Flate::a_deflate);
  flate.write(reinterpret_cast<const unsigned char*>(data.data()), data.size());
  flate.finish();
  return Add(compressed);
}

Object StreamStore::AttachCompressed(Object stream, Stored stored) const {
  stream.getDict().replaceKey("/Filter", Object::newName("/FlateDecode"));
  stream.getDict().removeKey("/DecodeParms");
  Attach(stream, stored);
  return stream;
}

bool ArePdfsAlike(const std::string& first, const std::string& second) {
  try {
    return DigestOfPdf(first) == DigestOfPdf(second);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace tessocl::batch
