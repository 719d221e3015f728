// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/pdf/drawing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "tool/base/errors.h"
#include "tool/batch/pdf/content.h"

namespace tessocl::batch {
namespace {

// The images beyond these are checked, but have no say in the resolution.
constexpr size_t kMostPlacedImages = 10000;
// Forms that call each other can ask for any amount of work in a few bytes.
constexpr uint64_t kMostOperations = 200000000;

Object Inherited(const Object& page, const char* key) {
  return QPDFPageObjectHelper(page).getAttribute(key, /*copy_if_shared=*/false);
}

bool IsEmpty(const Object::Rectangle& box) {
  return !(box.urx > box.llx && box.ury > box.lly);
}

Object::Rectangle BoxOf(const Object& page, const char* key) {
  Object box = Inherited(page, key);
  return box.isRectangle() ? box.getArrayAsRectangle() : Object::Rectangle();
}

bool ChangesImages(const Object& state) {
  const std::string blending = NameIn(Entry(state, "/BM"));
  return Entry(state, "/SMask").isDictionary() || NumberIn(Entry(state, "/ca"), 1) != 1 ||
         !(blending.empty() || blending == "/Normal") || !Entry(state, "/TR").isScalar() ||
         !Entry(state, "/TR2").isScalar();
}

class Surveyor {
 public:
  Surveyor(Drawing& drawing, const Deadline& deadline, const Object& resources)
      : drawing_(drawing), deadline_(deadline), page_resources_(resources) {}

  // What one page or form adds each time that it is drawn.
  struct Part {
    std::vector<PlacedImage> images;
    uint64_t operations = 0;
  };

  Part Walk(const Object& holder, const Object& resources, int depth) {
    if (depth > kDeepestNesting) {
      throw BadFile("its forms are nested deeper than the limit of " +
                    std::to_string(kDeepestNesting));
    }
    struct State {
      QPDFMatrix matrix;
      int mode;
    };
    std::vector<State> states = {{{}, 0}};
    Part part;
    bool path_covers_page = false;
    int path_parts = 0;
    ForEachOperation(ContentOf(holder), [&](const Operation& operation) {
      const std::string& name = operation.name;
      const auto at = [&](size_t index) { return operation.Number(index); };
      if (++part.operations % 4096 == 0) {
        deadline_.Check();
      }
      if (operation.ShowsText()) {
        NoteText(holder, depth, states.back().mode);
      } else if (name == "q") {
        states.push_back(states.back());
      } else if (name == "Q" && states.size() > 1) {
        states.pop_back();
      } else if (name == "cm") {
        states.back().matrix.concat({at(0), at(1), at(2), at(3), at(4), at(5)});
      } else if (name == "Tr") {
        states.back().mode = static_cast<int>(at(0));
      } else if (name == "Tf") {
        drawing_.names.insert(operation.Operand(0));
      } else if (name == "Do") {
        Draw(operation.Operand(0), resources, states.back().matrix, depth, part);
      } else if (name == "EI") {
        Place(InlineImage(operation), states.back().matrix, part);
      } else if (name == "gs") {
        drawing_.altered |=
            ChangesImages(Entry(Entry(resources, "/ExtGState"), operation.Operand(0)));
      } else if (name == "BDC") {
        drawing_.layers |= operation.Operand(0) == "/OC";
      } else if (name == "re" || name == "m") {
        path_covers_page =
            ++path_parts == 1 && name == "re" &&
            CoversPage(states.back().matrix, {at(0), at(1), at(0) + at(2), at(1) + at(3)});
      } else if (name == "W" || name == "W*") {
        drawing_.altered |= !path_covers_page && depth == 0;
      } else if (operation.IsAmong(" n f F f* S s B B* b b* sh ")) {
        drawing_.marks |= name != "n";
        path_parts = 0;
      }
    });
    return part;
  }

 private:
  bool CoversPage(const QPDFMatrix& matrix, const Object::Rectangle& rectangle) const {
    constexpr double kSlack = 0.5;
    const Object::Rectangle placed = matrix.transformRectangle(rectangle);
    const Object::Rectangle& page = drawing_.frame.box;
    return matrix.b == 0 && matrix.c == 0 && placed.llx <= page.llx + kSlack &&
           placed.lly <= page.lly + kSlack && placed.urx >= page.urx - kSlack &&
           placed.ury >= page.ury - kSlack;
  }

  void NoteText(const Object& holder, int depth, int mode) {
    if (mode != kInvisible) {
      drawing_.visible_text = true;
      drawing_.text_in_forms |= depth > 0;
    } else if (depth == 0) {
      drawing_.invisible_text = true;
    } else {
      drawing_.forms_with_invisible_text.insert(holder.getObjGen());
    }
  }

  PlacedImage InlineImage(const Operation& operation) {
    PlacedImage image;
    image.colour = true;
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      const std::string key = operation.Operand(index);
      image.columns = key == "/W" || key == "/Width" ? operation.Number(index + 1) : image.columns;
      image.rows = key == "/H" || key == "/Height" ? operation.Number(index + 1) : image.rows;
    }
    drawing_.altered = true;
    return image;
  }

  static void Place(PlacedImage image, QPDFMatrix matrix, Part& part) {
    if (part.images.size() < kMostPlacedImages) {
      matrix.concat(image.matrix);
      image.matrix = matrix;
      part.images.push_back(image);
    }
  }

  PlacedImage ImageOf(const Object& stream) {
    PlacedImage image{stream.getObjGen(), {}};
    for (Object layer : {stream, Entry(stream, "/SMask"), Entry(stream, "/Mask")}) {
      if (layer.isStream()) {
        image.columns = std::max(image.columns, NumberIn(Entry(layer, "/Width")));
        image.rows = std::max(image.rows, NumberIn(Entry(layer, "/Height")));
        drawing_.image_ids.insert(layer.getObjGen());
      }
    }
    // A stencil has the colour that was last set.
    const bool stencil = IsTrue(Entry(stream, "/ImageMask"));
    image.colour = !stencil && PlainSamples(Entry(stream, "/ColorSpace")) != 1;
    image.bilevel = !image.colour && NumberIn(Entry(stream, "/BitsPerComponent"), 1) == 1;
    drawing_.altered |=
        stencil || !Entry(stream, "/SMask").isNull() || !Entry(stream, "/Mask").isNull();
    return image;
  }

  void Draw(const std::string& name, const Object& resources, QPDFMatrix matrix, int depth,
            Part& part) {
    Object stream = Entry(Entry(resources, "/XObject"), name);
    if (!stream.isStream() && depth > 0) {
      stream = Entry(Entry(page_resources_, "/XObject"), name);
    }
    if (!stream.isStream()) {
      throw BadFile("it lacks the image or form " + name);
    }
    drawing_.names.insert(name);
    drawing_.layers |= !Entry(stream, "/OC").isNull();
    if (NameIn(Entry(stream, "/Subtype")) == "/Image") {
      drawing_.altered |= depth > 0;
      return Place(ImageOf(stream), matrix, part);
    }
    // A form that calls itself finds its entry still empty, and so draws nothing, as in a viewer.
    const auto [known, first] = forms_.try_emplace(stream.getObjGen());
    if (first) {
      Object own = Entry(stream, "/Resources");
      known->second = Walk(stream, own.isDictionary() ? own : resources, depth + 1);
    }
    if (Object own = Entry(stream, "/Matrix"); own.isMatrix()) {
      matrix.concat(QPDFMatrix(own.getArrayAsMatrix()));
    }
    part.operations += known->second.operations;
    if (part.operations > kMostOperations) {
      throw BadFile("it has more drawing operations than the limit");
    }
    for (size_t index = 0;
         index < known->second.images.size() && part.images.size() < kMostPlacedImages; ++index) {
      Place(known->second.images[index], matrix, part);
    }
  }

  Drawing& drawing_;
  const Deadline& deadline_;
  const Object page_resources_;
  std::map<QPDFObjGen, Part> forms_;
};

}  // namespace

// As in viewers, a crop box counts only within the media box, and a wrong box is replaced.
Frame FrameOf(const Object& page) {
  Frame frame{BoxOf(page, "/MediaBox")};
  if (IsEmpty(frame.box)) {
    frame.box = {0, 0, 612, 792};
  }
  const Object::Rectangle crop = BoxOf(page, "/CropBox");
  const Object::Rectangle both = {
      std::max(crop.llx, frame.box.llx), std::max(crop.lly, frame.box.lly),
      std::min(crop.urx, frame.box.urx), std::min(crop.ury, frame.box.ury)};
  frame.box = IsEmpty(both) ? frame.box : both;
  const auto rotation = static_cast<int>(std::fmod(NumberIn(Inherited(page, "/Rotate")), 360));
  frame.rotation = rotation % 90 == 0 ? (rotation + 360) % 360 : 0;
  const double unit = NumberIn(Entry(page, "/UserUnit"));
  frame.unit = unit > 0 ? unit : 1;
  return frame;
}

Object ResourcesOf(const Object& page) {
  return Inherited(page, "/Resources");
}

std::vector<Object> AnnotationsOf(const Object& page) {
  std::vector<Object> drawn;
  for (Object annotation : ItemsOf(Entry(page, "/Annots"))) {
    const std::string kind = NameIn(Entry(annotation, "/Subtype"));
    if (annotation.isDictionary() && kind != "/Popup" &&
        (kind != "/Link" || !Entry(annotation, "/AP").isNull())) {
      drawn.push_back(annotation);
    }
  }
  return drawn;
}

int PlainSamples(const Object& space) {
  const std::vector<Object> items = ItemsOf(space);
  const std::string name = items.empty() ? "" : NameIn(items[0]);
  if (name == "/ICCBased" && items.size() > 1) {
    const double samples = NumberIn(Entry(items[1], "/N"));
    return samples == 1 ? 1 : samples == 3 ? 3 : 0;
  }
  return name == "/DeviceGray" || name == "/CalGray" ? 1
         : name == "/DeviceRGB" || name == "/CalRGB" ? 3
                                                     : 0;
}

Drawing Survey(const Object& page, const Deadline& deadline) {
  Drawing drawing;
  drawing.frame = FrameOf(page);
  Surveyor surveyor(drawing, deadline, ResourcesOf(page));
  drawing.images = surveyor.Walk(page, ResourcesOf(page), 0).images;
  for (const Object& annotation : AnnotationsOf(page)) {
    drawing.marks = drawing.annotations = true;
    // A field's value or a note may be text.
    const std::string kind = NameIn(Entry(annotation, "/Subtype"));
    if (kind == "/Widget" || kind == "/FreeText") {
      drawing.visible_text = drawing.text_in_forms = true;
    }
  }
  return drawing;
}

}  // namespace tessocl::batch
