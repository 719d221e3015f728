// SPDX-License-Identifier: Apache-2.0
//
// Copies a few pages of a PDF into a small PDF of their own, for Poppler to render.
//
// Poppler takes time for every page of a file, even to render just one. The copy also belongs to
// one thread, so it can be checked and changed while other threads read the original.

#ifndef TESSOCL_TOOL_BATCH_PDF_EXCERPT_H_
#define TESSOCL_TOOL_BATCH_PDF_EXCERPT_H_

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "tool/batch/pdf/content.h"
#include "tool/batch/pdf/drawing.h"

namespace tessocl::batch {

class Excerpt {
 public:
  // These two read the original.
  explicit Excerpt(QPDF& original);
  void Add(const Object& page, const Drawing& drawing);

  // The copy of an image that a page draws.
  Object Image(const QPDFObjGen& id) const { return copies_.at(id); }

  // The variants must be asked for in their order, since each changes the copy.
  std::shared_ptr<const TemporaryFile> Write(Variant variant, const Folder& folder);

 private:
  // With `used`, it leaves out the fonts, forms and images that have other names: some files list
  // those of all their pages in one place.
  Object Copy(Object object, const std::set<std::string>* used, int depth);
  Object CopyEntries(Object dictionary, const std::set<std::string>* used, int depth);
  Object CopyResources(Object resources, const std::set<std::string>* used, int depth);
  Object CopyAnnotation(const Object& annotation);

  // A page or a form, and its operations once they have been read.
  struct Content {
    Object holder;
    bool has_invisible_text = false;
    std::optional<std::string> operations = {};
  };

  const std::shared_ptr<QPDF> pdf_ = EmptyPdf();
  Object fields_ = Object::newArray();
  std::map<QPDFObjGen, Object> copies_;
  std::vector<Content> contents_;
};

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_EXCERPT_H_
