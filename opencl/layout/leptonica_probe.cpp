// SPDX-License-Identifier: Apache-2.0
//
// Leptonica is linked at run time, and may change. The stages give what its known releases do. The
// stage "leptonica" declines unless the running one has their answers for a sample, in what the
// "subject" stands in for: "rules", "pictures" or "outlines".

#include <initializer_list>

#include "image/pix.h"
#include "stages/array_stage.h"

namespace tessocl::shapes {
namespace {

class Probe {
 public:
  // Blots and noise, below a winding line that a seed fill does not finish.
  Probe(int width, int height) : sample_(Own(pixCreate(width, height, 1))) {
    Pix* const pix = sample_.get();
    l_uint32 noise = 1;
    for (int i = pixGetWpl(pix) * height; i-- > 0;) {
      noise = noise * 1664525 + 1013904223;
      pixGetData(pix)[i] = noise & noise << 7 & noise << 13;
    }
    pixSetPadBits(pix, 0);
    pixRasterop(pix, 0, 0, width, 6, PIX_CLR, nullptr, 0, 0);
    for (int x = 0; x + 1 < width; x += 2) {
      pixRasterop(pix, x, 0, 1, 5, PIX_SET, nullptr, 0, 0);
      pixSetPixel(pix, x + 1, x % 4 == 0 ? 4 : 0, 1);
    }
    pixRasterop(pix, 0, 8, 13, 30, PIX_SET, nullptr, 0, 0);
    pixRasterop(pix, width / 2, height * 2 / 3, width, height, PIX_SET, nullptr, 0, 0);
  }

  Pix* sample() const { return sample_.get(); }
  uint32_t answer() const { return answer_; }

  // Both take over their argument.
  void Add(Pix* result) {
    const PixPtr own(result);
    if (result != nullptr) {
      pixSetPadBits(result, 0);
      for (int i = 0; i < pixGetWpl(result) * pixGetHeight(result); ++i) {
        Mix(pixGetData(result)[i]);
      }
    }
  }
  void Add(Boxa* boxes) {
    for (int i = 0; i < boxaGetCount(boxes); ++i) {
      l_int32 x = 0, y = 0, width = 0, height = 0;
      boxaGetBoxGeometry(boxes, i, &x, &y, &width, &height);
      for (const l_int32 number : {x, y, width, height}) {
        Mix(number);
      }
    }
    boxaDestroy(&boxes);
  }

 private:
  void Mix(uint32_t value) { answer_ = ((answer_ << 13 | answer_ >> 19) ^ value) * 2654435761U; }

  PixPtr sample_;
  uint32_t answer_ = 1;
};

bool MorphologyIsAsKnown() {
  Probe probe(173, 40);
  Pix* const sample = probe.sample();
  probe.Add(pixCloseBrick(nullptr, sample, 2, 2));
  probe.Add(pixOpenBrick(nullptr, sample, 4, 4));
  probe.Add(pixErodeBrick(nullptr, sample, 6, 1));
  probe.Add(pixErodeBrick(nullptr, sample, 1, 6));
  probe.Add(pixDilateBrick(nullptr, sample, 3, 3));
  const PixPtr seeds(pixCreateTemplate(sample));
  pixRasterop(seeds.get(), 0, 0, 1, 40, PIX_SET, nullptr, 0, 0);
  probe.Add(pixSeedfillBinary(nullptr, seeds.get(), sample, 8));
  const PixPtr blots(pixOpenBrick(nullptr, sample, 2, 1));
  probe.Add(pixConnComp(blots.get(), nullptr, 8));
  probe.Add(pixDistanceFunction(blots.get(), 4, 8, L_BOUNDARY_BG));
  return probe.answer() == 0xfc691dc1;
}

bool HalftonesAreAsKnown() {
  // The seeds of the first fill come out narrower than its mask.
  Probe probe(175, 101);
  Pix* const sample = probe.sample();
  probe.Add(pixGenerateHalftoneMask(sample, nullptr, nullptr, nullptr));
  const PixPtr seeds(pixCreate(170, 40, 1));
  pixRasterop(seeds.get(), 0, 0, 1, 40, PIX_SET, nullptr, 0, 0);
  probe.Add(pixSeedfillBinary(nullptr, seeds.get(), sample, 8));
  const PixPtr reduced(pixReduceRankBinaryCascade(sample, 1, 3, 0, 0));
  probe.Add(pixDilateBrick(nullptr, reduced.get(), 5, 5));
  probe.Add(pixConnComp(reduced.get(), nullptr, 8));
  return probe.answer() == 0x1fb51dcb;
}

bool DistancesAreAsKnown() {
  Probe probe(45, 40);
  probe.Add(pixDistanceFunction(probe.sample(), 4, 8, L_BOUNDARY_BG));
  return probe.answer() == 0xa6a135a7;
}

void Native(Call& call) {
  const std::string subject = call.Text("subject");
  Require(subject == "rules"      ? MorphologyIsAsKnown()
          : subject == "pictures" ? HalftonesAreAsKnown()
                                  : subject == "outlines" && DistancesAreAsKnown(),
          "the running Leptonica computes something else");
}

void Sample(StageSample& sample, uint32_t /*seed*/, SamplePurpose /*purpose*/) {
  sample.call.inputs.push_back(TextInput("subject", "rules"));
}

}  // namespace

extern const ArrayStage kLeptonicaStage = {{"leptonica", false, nullptr, 0}, Native, Sample};

}  // namespace tessocl::shapes
