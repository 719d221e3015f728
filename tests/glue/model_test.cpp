// SPDX-License-Identifier: Apache-2.0
//
// The page's flat model against Tesseract's own code, on seeded pages: blobs, ruled lines and
// pictures. tests/stages/ compares the kernels with the native forms that run here.

#include <allheaders.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "base/arena.h"
#include "ccnontextdetect.h"
#include "ccstruct.h"
#include "imagefind.h"
#include "linefind.h"
#include "model/blobs_hook.h"
#include "model/pictures_hook.h"
#include "model/pixel_counts.h"
#include "model/rules_hook.h"
#include "register/shortcut.h"
#include "support/device.h"
#include "textord.h"

namespace tessocl {
namespace {

namespace tess = tesseract;
using glue::PixPtr;

class PageModel : public testing::Test {
 protected:
  static void SetUpTestSuite() { setenv("TESSERACT_OPENCL_DEVICE", "off", 1); }
  static int Rounds(int usual) { return SlowTests() ? 30 * usual : usual; }

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

  void Paint(Pix* page, int x, int y, int width, int height, int operation = PIX_SET) {
    pixRasterop(page, x, y, width, height, operation, nullptr, 0, 0);
  }

  // Sparser for a positive thinning, and denser for a negative one.
  void Sprinkle(Pix* page, int width, int height, int thinning) {
    const PixPtr noise(pixCreate(width, height, 1));
    for (int i = pixGetWpl(noise.get()) * height; i-- > 0;) {
      uint32_t& word = pixGetData(noise.get())[i];
      word = random_();
      for (int more = 0; more < std::abs(thinning); ++more) {
        word = thinning > 0 ? word & random_() : word | random_();
      }
    }
    pixRasterop(page, Between(0, pixGetWidth(page) - width),
                Between(0, pixGetHeight(page) - height), width, height, PIX_PAINT, noise.get(), 0,
                0);
  }

  // Shapes within shapes, of about as many as a blob may hold.
  void Nest(Pix* page, int x, int y, int width, int height, int depth) {
    if (width < 2 || height < 2) {
      return;
    }
    Paint(page, x, y, width, height, PIX_NOT(PIX_DST));
    if (Between(0, 3) < (depth == 0 ? 3 : 1) && width > 8 && height > 8) {
      const int notch = depth == 0 || Between(0, 1) == 0 ? width / 3 : width - 2;
      Paint(page, x, y, notch, height - 2, PIX_NOT(PIX_DST));
      x += notch;
      width -= notch;
    }
    const int columns = depth == 0 ? Between(1, 7) : Between(1, 1 + Between(0, 1));
    const int rows = depth == 0 ? Between(1, 7) : 1;
    const int across = (width - 2) / columns;
    const int down = (height - 2) / rows;
    for (int cell = 0; cell < columns * rows; ++cell) {
      if (depth != 1 || Between(0, holders_) == 0) {
        const int inset = Between(1, 2);
        Nest(page, x + 1 + cell % columns * across + inset, y + 1 + cell / columns * down + inset,
             across - 2 * inset, down - 2 * inset, Between(0, 2) > 0 || depth == 0 ? depth + 1 : 1);
      }
    }
  }

  // It winds so often that a seed fill may give up.
  void Wind(Pix* page, int x, int y, int gap) {
    for (int turn = 0, turns = Between(70, 95); turn < turns; ++turn) {
      Paint(page, x + gap * turn, y, 1, 5);
      Paint(page, x + gap * turn, y + turn % 2 * 4, gap, 1);
    }
  }

  PixPtr RuledPage() {
    const int width = Between(20, 500);
    const int height = Between(20, 400);
    PixPtr page(pixCreate(width, height, 1));
    const int skew = Between(0, 2) == 0 ? 1000 : Between(15, 200);
    for (int lines = Between(0, 14); lines > 0; --lines) {
      const int x = Between(-20, width);
      const int y = Between(-20, height);
      const int thickness = Between(1, Between(0, 3) == 0 ? 20 : 4);
      const bool vertical = Between(0, 1) == 0;
      for (int at = 0, length = Between(10, 500); at < length; ++at) {
        vertical ? Paint(page.get(), x + at / skew, y - 100 + at, thickness, 1)
                 : Paint(page.get(), x - 100 + at, y - at / skew, 1, thickness);
      }
      if (Between(0, 5) == 0) {
        Wind(page.get(), x, y, Between(2, 5));
      }
    }
    for (int marks = Between(0, 200); marks > 0; --marks) {
      Paint(page.get(), Between(0, width), Between(0, height), Between(1, 9), Between(1, 9));
    }
    for (int patches = Between(0, 2); patches > 0; --patches) {
      Sprinkle(page.get(), Between(1, width), Between(1, height), Between(0, 6));
    }
    return page;
  }

  int holders_ = 0;

 private:
  std::mt19937 random_{1};
};

// The blobs' digest after Tesseract has sorted them by size.
uint64_t Blobs(Pix* page, const tess::TBOX& box, bool ours) {
  static tess::CCStruct owner;
  static tess::Textord textord(&owner);
  // One line has its objects in another order in memory.
  static tess::IntParam mode(0, "tessedit_pageseg_mode", "", false, owner.params());
  mode = box.width() % 2 == 0 ? tess::PSM_AUTO : tess::PSM_SINGLE_LINE;
  tess::BLOCK_LIST blocks;
  tess::BLOCK_IT(&blocks).add_to_end(
      new tess::BLOCK("", true, 0, 0, box.left(), box.bottom(), box.right(), box.top()));
  tess::TO_BLOCK_LIST to_blocks;
  TESSOCL_SHORTCUT("hooks/outlines").Set(ours);
  if (ours) {
    EXPECT_TRUE(glue::FindBlobs(page, &blocks, &to_blocks, *owner.params()));
    textord.filter_blobs(box.topright(), &to_blocks, false);
  } else {
    textord.find_components(page, &blocks, &to_blocks);
  }
  return glue::DigestOfShapes(&to_blocks);
}

// The longest outlines of the large pages are over Tesseract's limit.
TEST_F(PageModel, BlobsOfNoiseAreTesseracts) {
  for (int round = 0; round < Rounds(120); ++round) {
    const bool large = round % 40 == 39;
    const int16_t width = large ? Between(250, 300) : Between(3, 100);
    const int16_t height = large ? width : Between(3, 60);
    const PixPtr page(pixCreate(width, height, 1));
    Sprinkle(page.get(), width, height, large ? 0 : round % 5 - 2);
    const int16_t margin = Between(0, round % 2 * (std::min(width, height) / 3));
    const tess::TBOX box(margin, margin, Between(width - margin, width),
                         Between(height - margin, height));
    ASSERT_EQ(Blobs(page.get(), box, true), Blobs(page.get(), box, false)) << "round " << round;
  }
}

TEST_F(PageModel, NestedBlobsAreTesseracts) {
  const auto set = [](const char* name, int value) {
    tess::ParamUtils::SetParam(name, std::to_string(value).c_str(), tess::SET_PARAM_CONSTRAINT_NONE,
                               tess::GlobalParams());
  };
  for (int round = Rounds(600); round-- > 0;) {
    const int weight = round % 2 == 0 ? 10 : Between(1, 8);
    set("edges_children_per_grandchild", weight);
    set("edges_children_count_limit", round % 2 == 0 ? 45 : Between(0, weight * (weight + 1)));
    const int16_t width = round == 1 ? 600 : Between(20, 200);
    const int16_t height = round == 1 ? 530 : Between(20, 150);
    const PixPtr page(pixCreate(width, height, 1));
    holders_ = 1 << Between(0, 5);
    round == 1 ? Paint(page.get(), 0, 0, width, height) : Nest(page.get(), 0, 0, width, height, 0);
    const tess::TBOX box(0, 0, width, height);
    ASSERT_EQ(Blobs(page.get(), box, true), Blobs(page.get(), box, false)) << "round " << round;
  }
}

TEST_F(PageModel, AnObjectOutlivesItsArenaAndGoesOnAnyThread) {
  std::vector<std::unique_ptr<tess::BLOBNBOX>> blobs;
  {
    const glue::Arena arena(2, 2 * sizeof(tess::BLOBNBOX));
    for (int i = 0; i < 4; ++i) {
      blobs.emplace_back(std::make_unique<tess::BLOBNBOX>())->set_line_crossings(i);
    }
  }
  const auto address = [&](int index) { return reinterpret_cast<uintptr_t>(blobs[index].get()); };
  EXPECT_EQ(address(1) - address(0), sizeof(tess::BLOBNBOX) + 8);
  std::thread([&] { blobs[0].reset(); }).join();
  for (int i = 1; i < 4; ++i) {
    EXPECT_EQ(blobs[i]->line_crossings(), i);
  }
}

TEST_F(PageModel, RowsAndColumnsAreCountedAsLeptonicaDoes) {
  for (int round = 0; round < 50; ++round) {
    const PixPtr page(pixCreate(100, 300, 1));
    Sprinkle(page.get(), 100, 300, round % 9 - 4);
    const auto count = [&](int x, int y, int width, int height) {
      int black = 0;
      for (int i = 0; i < width * height; ++i) {
        l_uint32 pixel = 0;
        pixGetPixel(page.get(), x + i % width, y + i / width, &pixel);
        black += static_cast<int>(pixel);
      }
      return black;
    };
    const int first = Between(0, 99);
    const int end = Between(first, 100);
    glue::ColumnCounts columns(pixGetData(page.get()), 4, first, 3 * end);
    for (int at = 0; at < 100; ++at) {
      EXPECT_EQ(columns.At(at), count(at, first, 1, 3 * end - first));
      EXPECT_EQ(glue::CountInRow(pixGetData(page.get()) + 4 * at, first, end),
                count(first, at, end - first, 1));
    }
  }
}

struct Lines {
  Lines(Pix* original, int resolution, bool ours) : page(pixCopy(nullptr, original)) {
    TESSOCL_SHORTCUT("hooks/rules").Set(ours);
    tess::LineFinder::FindAndRemoveLines(resolution, false, page.get(), &x, &y, nullptr, &vertical,
                                         &horizontal);
  }
  uint64_t Hash() {
    glue::Digest digest;
    digest.Add(tess::Image(page.get()), x, y, vertical, horizontal);
    return digest.value();
  }

  PixPtr page;
  int x = 0;
  int y = 1;
  tess::TabVector_LIST vertical;
  tess::TabVector_LIST horizontal;
};

TEST_F(PageModel, RuledLinesAreTesseracts) {
  int with_both = 0;
  for (int round = 0; round < Rounds(200); ++round) {
    const PixPtr page = RuledPage();
    const int resolution = round % 10 == 0 ? Between(400, 1200) : Between(70, 400);
    Lines ours(page.get(), resolution, true);
    ASSERT_EQ(ours.Hash(), Lines(page.get(), resolution, false).Hash()) << "round " << round;
    with_both += !ours.vertical.empty() && !ours.horizontal.empty() ? 1 : 0;

    // The module has taken that page.
    TESSOCL_SHORTCUT("hooks/rules").Set(true);
    const glue::LineDecisions no_lines = {
        [](int, int, Boxa** boxes, tess::C_BLOB_LIST*) { boxaDestroy(boxes); },
        [](const tess::ICOORD&, const tess::ICOORD&, tess::BLOBNBOX_LIST*, int*, int*,
           tess::TabVector_LIST*) {}};
    tess::TabVector_LIST none;
    ASSERT_TRUE(
        glue::RemoveRules(no_lines, page.get(), resolution, &ours.x, &ours.y, &none, &none));
  }
  EXPECT_GT(with_both, 10);
}

TEST_F(PageModel, AResidueIsErasedOnlyAsFarAsLeptonicaFills) {
  int unfinished = 0;
  for (int round = 0; round < 20; ++round) {
    const PixPtr page(pixCreate(800, 60, 1));
    const int end = Between(400, 440);
    Paint(page.get(), 10, 20, end - 10, 3);
    Wind(page.get(), end, 20, Between(2, 3));
    Lines ours(page.get(), 100, true);
    ASSERT_EQ(ours.Hash(), Lines(page.get(), 100, false).Hash()) << "round " << round;
    ASSERT_FALSE(ours.horizontal.empty());
    unfinished += tess::Image(ours.page.get()).isZero() ? 0 : 1;
  }
  EXPECT_GT(unfinished, 0);
  EXPECT_LT(unfinished, 20);
}

TEST_F(PageModel, PicturesAndTheirComponentsAreTesseracts) {
  int with_pictures = 0;
  for (int round = 0; round < Rounds(100); ++round) {
    const int width = Between(200, 900);
    const int height = Between(200, 700);
    const PixPtr page(pixCreate(width, height, 1));
    pixRasterop(page.get(), 0, 0, width, height, PIX_SRC, RuledPage().get(), 0, 0);
    for (int patches = Between(0, 4); patches > 0; --patches) {
      Sprinkle(page.get(), Between(30, width), Between(30, height), Between(-3, 5));
      const int x = Between(0, width);
      const int y = Between(0, height);
      Paint(page.get(), x - 50, y - 50, Between(50, 70), 60);
      Wind(page.get(), x, y, 2);
    }
    TESSOCL_SHORTCUT("hooks/pictures").Set(true);
    const PixPtr ours = glue::FindPictures(page.get());
    ASSERT_NE(ours, nullptr) << "round " << round;
    Pixa* our_images = nullptr;
    Boxa* our_boxes = glue::FindComponents(ours.get(), &our_images);
    ASSERT_NE(our_boxes, nullptr);

    TESSOCL_SHORTCUT("hooks/pictures").Set(false);
    const PixPtr theirs(tess::ImageFind::FindImages(page.get(), nullptr));
    l_int32 same = 0;
    pixEqual(ours.get(), theirs.get(), &same);
    EXPECT_TRUE(same) << "round " << round;
    Pixa* their_images = nullptr;
    Boxa* their_boxes = pixConnComp(theirs.get(), &their_images, 8);
    EXPECT_EQ(glue::DigestOfComponents(our_boxes, our_images),
              glue::DigestOfComponents(their_boxes, their_images));
    with_pictures += boxaGetCount(their_boxes) > 0 ? 1 : 0;
    boxaDestroy(&our_boxes);
    boxaDestroy(&their_boxes);
    pixaDestroy(&our_images);
    pixaDestroy(&their_images);
  }
  EXPECT_GT(with_pictures, 30);
}

// The blobs of a page, of which some have a neighbour that is alike.
struct Noise {
  explicit Noise(Pix* page) : size(pixGetWidth(page), pixGetHeight(page)) {
    static tess::CCStruct owner;
    static tess::Textord textord(&owner);
    tess::BLOCK_IT(&blocks).add_to_end(new tess::BLOCK("", true, 0, 0, 0, 0, size.x(), size.y()));
    textord.find_components(page, &blocks, &to_blocks);
    block = tess::TO_BLOCK_IT(&to_blocks).data();
    tess::BLOBNBOX_IT blob(&block->blobs);
    for (blob.mark_cycle_pt(); !blob.cycled_list(); blob.forward()) {
      blob.data()->set_neighbour(tess::BND_LEFT, blob.data(),
                                 blob.data()->bounding_box().left() % 3 != 0);
    }
  }
  uint64_t Hash(int cell, Pix* pictures, bool ours) {
    TESSOCL_SHORTCUT("hooks/pictures").Set(ours);
    const PixPtr mask(
        tess::CCNonTextDetect(cell, {0, 0}, size).ComputeNonTextMask(false, pictures, block));
    glue::Digest digest;
    digest.Add(tess::Image(mask.get()), block->noise_blobs, block->small_blobs, block->blobs,
               block->large_blobs);
    return digest.value();
  }

  tess::ICOORD size;
  tess::BLOCK_LIST blocks;
  tess::TO_BLOCK_LIST to_blocks;
  tess::TO_BLOCK* block;
};

TEST_F(PageModel, TheNoiseIsTesseracts) {
  int with_noise = 0;
  for (int round = 0; round < Rounds(150); ++round) {
    const PixPtr page = RuledPage();
    const PixPtr pictures(pixCreateTemplate(page.get()));
    const int width = pixGetWidth(page.get());
    const int height = pixGetHeight(page.get());
    for (int marks = Between(1, 300); marks > 0; --marks) {
      const int x = Between(0, width - 9);
      const int y = Between(0, height - 9);
      const int side = Between(9, marks % 20 == 0 ? 150 : 16);
      Paint(page.get(), x - 1, y - 1, 4, side + 2, PIX_CLR);
      Paint(page.get(), x, y, 2, side);
      Paint(page.get(), x, y, side, Between(1, 6));
    }
    if (round % 3 != 0) {
      Sprinkle(pictures.get(), Between(1, width), Between(1, height), Between(4, 10));
    }
    const int cell = Between(2, 40);
    ASSERT_EQ(Noise(page.get()).Hash(cell, pictures.get(), true),
              Noise(page.get()).Hash(cell, pictures.get(), false))
        << "round " << round;

    // The module has taken that page.
    TESSOCL_SHORTCUT("hooks/pictures").Set(true);
    const Noise again(page.get());
    tess::BLOBNBOX_LIST no_text;
    const std::unique_ptr<tess::IntGrid> density(glue::FindNoise(
        tess::GridBase(cell, {0, 0}, again.size), pictures.get(), again.block, &no_text));
    ASSERT_NE(density, nullptr) << "round " << round;
    with_noise += no_text.empty() ? 0 : 1;
  }
  EXPECT_GT(with_noise, 50);
}

}  // namespace
}  // namespace tessocl
