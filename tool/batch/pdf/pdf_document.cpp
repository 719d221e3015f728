// SPDX-License-Identifier: Apache-2.0
//
// A PDF as a document: each page as a viewer shows it, with the text that it has already.

#include <cmath>

#include "tool/base/errors.h"
#include "tool/batch/pdf/excerpt.h"
#include "tool/batch/pdf/images.h"
#include "tool/batch/pdf/original.h"
#include "tool/batch/pdf/poppler.h"
#include "tool/batch/pdf/rendering.h"
#include "tool/batch/pdf/visible_words.h"

namespace tessocl::batch {
namespace {

using Take = std::function<void(PageImage)>;

struct Plan {
  size_t page;
  Drawing drawing;
  Rendering rendering;
};

// Gives libqpdf's errors, and ours from below, the page's number.
template <typename Work>
auto OnPage(size_t page, const Work& work) {
  try {
    return work();
  } catch (const BadFile& error) {
    throw BadFile("page " + std::to_string(page + 1) + " cannot be read: " + error.what());
  } catch (const QPDFExc& error) {
    ThrowDamaged(page, error.getMessageDetail());
  }
}

// libqpdf follows the tree of pages by recursion, and skips what is wrong in it.
size_t CountPages(const Object& node, std::set<QPDFObjGen>& seen, int depth, size_t before) {
  Object kids = Entry(node, "/Kids");
  if (!Object(node).isDictionary()) {
    ThrowDamaged(before, "the file lacks it");
  }
  if (!kids.isArray()) {
    CheckPageCount(before + 1);
    return before + 1;
  }
  if (depth > 16 * kDeepestNesting ||
      (node.isIndirect() && !seen.insert(node.getObjGen()).second)) {
    throw BadFile("the PDF is damaged: its tree of pages has a loop, or is nested too deeply");
  }
  for (const Object& kid : kids.getArrayAsVector()) {
    before = CountPages(kid, seen, depth + 1, before);
  }
  return before;
}

class PdfDocument : public Document {
 public:
  PdfDocument(const std::string& path, const Surroundings& surroundings)
      : surroundings_(surroundings) {
    original_.path = path;
    original_.pdf = NewPdf();
    try {
      original_.pdf->processFile(path.c_str());
      const Object tree = Entry(original_.pdf->getRoot(), "/Pages");
      const double stated = NumberIn(Entry(tree, "/Count"));
      std::set<QPDFObjGen> seen;
      CheckPageCount(static_cast<size_t>(std::clamp(stated, 0.0, 1e9)));
      const size_t found = CountPages(tree, seen, 0, 0);
      if (found == 0 || static_cast<double>(found) < stated) {
        ThrowDamaged(found, "the file lacks it");
      }
      original_.pages = original_.pdf->getAllPages();
    } catch (const QPDFExc& error) {
      throw BadFile(error.getErrorCode() == qpdf_e_password
                        ? "the PDF is encrypted, and needs a password"
                        : "the PDF cannot be read: " + error.getMessageDetail());
    }
    original_.has_invisible_text.resize(pages());
  }

  size_t pages() const override { return original_.pages.size(); }
  const std::string& NameOf(size_t /*page*/) const override { return original_.path; }
  std::string warning() const override { return warning_; }

  std::unique_ptr<SearchablePdf> WithText(const Folder& drafts) override {
    return WithTextLayer(original_, drafts);
  }

  void MakeImages(PageRange range, bool wary, const Take& take) override {
    std::vector<Plan> alike;
    for (size_t page = range.first; page < range.end; ++page) {
      Plan plan = PlanFor(page);
      plan.rendering.bare = plan.rendering.bare && !wary;
      if (!alike.empty() && !plan.rendering.GoesWith(alike[0].rendering)) {
        Render(std::exchange(alike, {}), take);
      }
      std::optional<PageImage> image = plan.rendering.bare ? ImageAlone(plan) : std::nullopt;
      if (image) {
        Render(std::exchange(alike, {}), take);
        take(std::move(*image));
      } else {
        alike.push_back(std::move(plan));
      }
    }
    Render(alike, take);
  }

 private:
  Plan PlanFor(size_t page) {
    surroundings_.deadline.Check();
    const std::lock_guard lock(original_.mutex);
    Drawing drawing =
        OnPage(page, [&] { return Survey(original_.pages[page], surroundings_.deadline); });
    original_.has_invisible_text[page] = drawing.invisible_text;
    original_.forms_with_invisible_text.insert(drawing.forms_with_invisible_text.begin(),
                                               drawing.forms_with_invisible_text.end());
    const Rendering rendering = ChooseRendering(drawing, page);
    return {page, std::move(drawing), rendering};
  }

  std::unique_ptr<Excerpt> ExcerptOf(const std::vector<Plan>& plans) {
    const std::lock_guard lock(original_.mutex);
    auto excerpt = OnPage(plans[0].page, [&] { return std::make_unique<Excerpt>(*original_.pdf); });
    for (const Plan& plan : plans) {
      OnPage(plan.page, [&] { excerpt->Add(original_.pages[plan.page], plan.drawing); });
    }
    for (const QPDFExc& complaint : original_.pdf->getWarnings()) {
      warning_ = warning_.empty() ? complaint.getMessageDetail() : warning_;
    }
    return excerpt;
  }

  static int Stated(const Rendering& rendering) {
    return std::max(static_cast<int>(std::lround(rendering.resolution)), 1);
  }

  std::optional<PageImage> ImageAlone(const Plan& plan) {
    return Extract(ExcerptOf({plan})->Image(plan.drawing.images[0].id), Stated(plan.rendering),
                   plan.page, surroundings_.temporary);
  }

  // Poppler may be a page ahead when it complains, so the pages are rendered alone to see which it
  // was.
  RawImage NextPicture(Renderer& renderer, const std::vector<Plan>& plans, size_t index) {
    try {
      return renderer.Next(plans[index].page);
    } catch (const BadFile&) {
      for (size_t other = index; index + 1 < plans.size() && other < plans.size(); ++other) {
        Render({plans[other]}, [](const PageImage&) {});
      }
      throw;
    }
  }

  void Render(const std::vector<Plan>& plans, const Take& take) {
    if (plans.empty()) {
      return;
    }
    const Folder& temporary = surroundings_.temporary;
    const Deadline& deadline = surroundings_.deadline;
    std::unique_ptr<Excerpt> excerpt = ExcerptOf(plans);
    std::set<QPDFObjGen> checked;
    for (const Plan& plan : plans) {
      for (const QPDFObjGen& id : plan.drawing.image_ids) {
        deadline.Check();
        if (checked.insert(id).second) {
          CheckImage(excerpt->Image(id), plan.page, temporary);
        }
      }
    }

    const Rendering& rendering = plans[0].rendering;
    const double resolution = rendering.resolution * rendering.unit;
    const std::string tones = rendering.tones == Rendering::Tones::kColour ? ""
                              : rendering.tones == Rendering::Tones::kGrey ? "-gray"
                                                                           : "-mono";
    const auto write = [&](Variant variant) {
      return OnPage(plans[0].page, [&] { return excerpt->Write(variant, temporary); });
    };
    const auto file = write(Variant::kWithoutInvisibleText);
    std::vector<PageWords> words;
    std::optional<Renderer> without_text;
    std::optional<Renderer> text_alone;
    Renderer whole(file, resolution, tones, deadline);
    if (rendering.typed) {
      without_text.emplace(write(Variant::kWithoutText), resolution, tones, deadline);
      text_alone.emplace(write(Variant::kTextAlone), resolution, "-gray", deadline);
      words = ExtractWords(*file, resolution, deadline);
      words.resize(plans.size());
    }
    excerpt.reset();

    for (size_t index = 0; index < plans.size(); ++index) {
      const Plan& plan = plans[index];
      PageImage image;
      {
        const RawImage picture = NextPicture(whole, plans, index);
        image.temporary = WriteTiff(picture, Stated(rendering), temporary);
        image.path = image.temporary->path();
        if (rendering.typed) {
          const RawImage ground = without_text->Next(plan.page);
          const RawImage ink = text_alone->Next(plan.page);
          if (ground.data.size() != picture.data.size() ||
              ink.data.size() * picture.samples() != picture.data.size()) {
            ThrowDamaged(plan.page, "Poppler renders it in different sizes");
          }
          image.typed = FindVisibleWords(std::move(words[index]), picture, ground, ink);
          image.typed->resolution = Stated(rendering);
          image.typed->under_scan = plan.rendering.scan && ground.data == picture.data &&
                                    !plan.drawing.layers && !plan.drawing.text_in_forms &&
                                    !plan.drawing.annotations;
        }
      }
      take(std::move(image));
    }
    const std::lock_guard lock(original_.mutex);
    warning_ = warning_.empty() ? whole.warning() : warning_;
  }

  const Surroundings surroundings_;
  Original original_;
  std::string warning_;
};

}  // namespace

std::unique_ptr<Document> OpenPdf(const std::string& path, const Surroundings& surroundings) {
  return std::make_unique<PdfDocument>(path, surroundings);
}

}  // namespace tessocl::batch
