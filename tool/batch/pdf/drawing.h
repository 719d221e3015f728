// SPDX-License-Identifier: Apache-2.0
//
// Finds out what a page of a PDF draws, such as images and visible or invisible text, from its
// operations and without rendering it.

#ifndef TESSOCL_TOOL_BATCH_PDF_DRAWING_H_
#define TESSOCL_TOOL_BATCH_PDF_DRAWING_H_

#include <set>
#include <string>
#include <vector>

#include "tool/base/run.h"
#include "tool/batch/pdf/objects.h"

namespace tessocl::batch {

// Where a viewer shows the page.
struct Frame {
  Object::Rectangle box;
  int rotation = 0;  // Clockwise: 0, 90, 180 or 270.
  double unit = 1;   // Points for each unit of the box.

  double width() const { return box.urx - box.llx; }
  double height() const { return box.ury - box.lly; }
};

Frame FrameOf(const Object& page);
// Its own, or those that it inherits.
Object ResourcesOf(const Object& page);

struct PlacedImage {
  QPDFObjGen id;  // Of no object for an inline image.
  QPDFMatrix matrix;
  // Of the image or its mask, whichever has more.
  double columns = 0;
  double rows = 0;
  bool colour = false;
  bool bilevel = false;
};

// It holds no object, so any thread may read it.
struct Drawing {
  Frame frame;
  std::vector<PlacedImage> images;
  std::set<QPDFObjGen> image_ids;
  std::set<std::string> names;  // Of the fonts, forms and images that are used.
  bool visible_text = false;
  bool invisible_text = false;  // In the page's own content.
  bool text_in_forms = false;
  std::set<QPDFObjGen> forms_with_invisible_text;
  bool marks = false;  // Paths, shadings or annotations.
  bool annotations = false;
  bool layers = false;
  // An image is clipped, blended, masked or in a form, so that its data alone is not what shows.
  bool altered = false;
};

// Those that a viewer draws.
std::vector<Object> AnnotationsOf(const Object& page);

// 1 for grey, 3 for RGB, and 0 for any other colour space.
int PlainSamples(const Object& space);

// Throws BadFile if something is missing, or past a limit.
Drawing Survey(const Object& page, const Deadline& deadline);

}  // namespace tessocl::batch

#endif  // TESSOCL_TOOL_BATCH_PDF_DRAWING_H_
