// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/excerpt.h"

#include <qpdf/QPDFFormFieldObjectHelper.hh>

#include "tool/base/errors.h"

namespace tessocl::batch {
namespace {

// A form within a form is a few objects further down.
constexpr int kDeepestObject = 8 * kDeepestNesting;

Object Without(Object dictionary, std::initializer_list<const char*> keys) {
  Object rest = Object::newDictionary(dictionary.getDictAsMap());
  for (const char* const key : keys) {
    rest.removeKey(key);
  }
  return rest;
}

void Empty(Object stream) {
  stream.replaceStreamData("", Object::newNull(), Object::newNull());
}

}  // namespace

Excerpt::Excerpt(QPDF& original) {
  Object root = pdf_->getRoot();
  // This says which layers show.
  root.replaceKey("/OCProperties", Copy(Entry(original.getRoot(), "/OCProperties"), nullptr, 0));
  if (Object form = Entry(original.getRoot(), "/AcroForm"); form.isDictionary()) {
    form = CopyEntries(Without(form, {"/Fields", "/CO", "/XFA"}), nullptr, 0);
    form.replaceKey("/Fields", fields_);
    root.replaceKey("/AcroForm", form);
  }
}

void Excerpt::Add(const Object& page, const Drawing& drawing) {
  Object copy = pdf_->makeIndirectObject(Object::parse("<< /Type /Page >>"));
  copy.replaceKey("/MediaBox", Object::newArray(drawing.frame.box));
  copy.replaceKey("/Rotate", Object::newInteger(drawing.frame.rotation));
  copy.replaceKey("/Resources", CopyResources(ResourcesOf(page), &drawing.names, 0));
  for (const char* const key : {"/Contents", "/Group"}) {
    copy.replaceKey(key, Copy(Entry(page, key), nullptr, 0));
  }
  Object annotations = Object::newArray();
  for (const Object& annotation : AnnotationsOf(page)) {
    annotations.appendItem(CopyAnnotation(annotation));
  }
  copy.replaceKey("/Annots", annotations);
  pdf_->addPage(copy, /*first=*/false);
  contents_.push_back({copy, drawing.invisible_text});
  for (Content& content : contents_) {
    for (const QPDFObjGen& form : drawing.forms_with_invisible_text) {
      content.has_invisible_text |= copies_.at(form).getObjGen() == content.holder.getObjGen();
    }
  }
}

// Without what leads to other pages. A field gets what it inherits.
Object Excerpt::CopyAnnotation(const Object& annotation) {
  Object own =
      Without(annotation, {"/P", "/Parent", "/Kids", "/A", "/AA", "/PA", "/Dest", "/Popup", "/IRT",
                           "/FS", "/Sound", "/Movie", "/RichMediaContent", "/3DD"});
  const bool field = NameIn(Entry(annotation, "/Subtype")) == "/Widget";
  for (const char* const key : {"/FT", "/Ff", "/V", "/DA", "/Q", "/Opt", "/MaxLen"}) {
    if (field) {
      own.replaceKey(key, QPDFFormFieldObjectHelper(annotation).getInheritableFieldValue(key));
    }
  }
  Object copy = pdf_->makeIndirectObject(CopyEntries(own, nullptr, 0));
  if (field) {
    fields_.appendItem(copy);
  }
  return copy;
}

Object Excerpt::CopyResources(Object resources, const std::set<std::string>* used, int depth) {
  if (used == nullptr || !resources.isDictionary()) {
    return Copy(resources, nullptr, depth);
  }
  Object copy = CopyEntries(Without(resources, {"/XObject", "/Font"}), nullptr, depth);
  for (const std::string kind : {"/XObject", "/Font"}) {
    Object kept = Object::newDictionary();
    for (const std::string& name : *used) {
      kept.replaceKey(name, Copy(Entry(Entry(resources, kind), name),
                                 kind == "/XObject" ? used : nullptr, depth + 1));
    }
    copy.replaceKey(kind, kept);
  }
  return copy;
}

Object Excerpt::CopyEntries(Object dictionary, const std::set<std::string>* used, int depth) {
  Object copy = Object::newDictionary();
  for (const auto& [key, value] : dictionary.getDictAsMap()) {
    if (key != "/PieceInfo" && key != "/Metadata") {
      copy.replaceKey(key, key == "/Resources" ? CopyResources(value, used, depth + 1)
                                               : Copy(value, nullptr, depth + 1));
    }
  }
  return copy;
}

Object Excerpt::Copy(Object object, const std::set<std::string>* used, int depth) {
  if (depth > kDeepestObject) {
    throw BadFile("its objects are nested too deeply");
  }
  const std::string type = NameIn(Entry(object, "/Type"));
  if (object.isNull() || type == "/Page" || type == "/Pages" || type == "/Catalog") {
    return Object::newNull();
  }
  if (object.isScalar()) {
    return object.shallowCopy();
  }
  const QPDFObjGen id = object.getObjGen();
  if (const auto known = copies_.find(id); known != copies_.end()) {
    return known->second;
  }
  Object copy = object.isStream()  ? Object::newStream(pdf_.get())
                : object.isArray() ? Object::newArray()
                                   : Object::newDictionary();
  if (object.isIndirect()) {
    copy = copies_[id] = object.isStream() ? copy : pdf_->makeIndirectObject(copy);
  }
  if (object.isArray()) {
    for (const Object& item : object.getArrayAsVector()) {
      copy.appendItem(Copy(item, nullptr, depth + 1));
    }
    return copy;
  }
  Object entries = CopyEntries(object.isStream() ? object.getDict() : object, used, depth);
  for (const auto& [key, value] : entries.getDictAsMap()) {
    (object.isStream() ? copy.getDict() : copy).replaceKey(key, value);
  }
  if (object.isStream()) {
    std::string data;
    if (!Decode(object, Into(data), qpdf_dl_none)) {
      throw BadFile("one of its streams cannot be read");
    }
    copy.replaceStreamData(data, Entry(copy, "/Filter"), Entry(copy, "/DecodeParms"));
    if (!Entry(copy, "/BBox").isNull() && Entry(copy, "/PatternType").isNull() &&
        Entry(copy, "/ShadingType").isNull()) {
      contents_.push_back({copy});
    }
  }
  return copy;
}

std::shared_ptr<const TemporaryFile> Excerpt::Write(Variant variant, const Folder& folder) {
  for (Content& content : contents_) {
    if (variant == Variant::kWithoutInvisibleText && !content.has_invisible_text) {
      continue;
    }
    Object holder = content.holder;
    if (!content.operations) {
      content.operations = Rewritten(ContentOf(holder), Variant::kWithoutInvisibleText);
    }
    const std::string data = Rewritten(*content.operations, variant);
    if (holder.isStream()) {
      holder.replaceStreamData(data, Object::newNull(), Object::newNull());
    } else {
      holder.replaceKey("/Contents", Object::newStream(pdf_.get(), data));
    }
  }
  if (variant == Variant::kTextAlone) {
    for (auto& [id, copy] : copies_) {
      if (copy.isStream() && NameIn(Entry(copy, "/Subtype")) == "/Image") {
        copy.replaceDict(Object::parse("<< /Subtype /Form /BBox [0 0 1 1] >>"));
        Empty(copy);
      }
    }
    // Poppler would invent an appearance for these.
    for (const Object& page : pdf_->getAllPages()) {
      for (Object annotation : ItemsOf(Entry(page, "/Annots"))) {
        constexpr int kHidden = 2;
        if (Entry(annotation, "/AP").isNull()) {
          annotation.replaceKey("/F", Object::newInteger(kHidden));
        }
      }
    }
  }
  auto file = std::make_shared<const TemporaryFile>(folder);
  WritePdf(
      *pdf_, [&](std::string_view bytes) { file->file().Write(bytes); },
      [](QPDFWriter& writer) { writer.setCompressStreams(false); });
  return file;
}

}  // namespace tessocl::batch
