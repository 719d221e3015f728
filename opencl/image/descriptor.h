// SPDX-License-Identifier: Apache-2.0
//
// ImageStage describes one image stage, such as thresholding: its limits, its kernels, the same
// computation on the CPU, and its test data. The interface, the self-test, the profile, the report,
// the server, the benchmarks and the tests all work from this description, and know no stage by
// name. Its parts are references, so a stage that leaves one out does not compile.

#ifndef TESSOCL_IMAGE_DESCRIPTOR_H_
#define TESSOCL_IMAGE_DESCRIPTOR_H_

#include <string_view>
#include <vector>

#include "image/job.h"
#include "runtime/stage.h"

namespace tessocl {

struct ImageWork;

enum class SourceKind { kWholeImage, kRectangle, kRawBytes };

// For a function that Leptonica's releases round differently.
struct OtherRounding {
  // Small jobs in which that shows, made from the usual one.
  std::vector<ImageJob> (&close_cases)(const ImageJob& job);
  uint64_t answer;
  // The job for which the kernels give the other result.
  ImageJob (&adapt)(ImageJob job);
};

struct ImageStage : Stage {
  SourceKind source;
  size_t parameter_count;
  std::array<std::string_view, kMostResults> results;
  // Checks what is particular to the stage, and gives the sizes of the results.
  ResultBytes (&limits)(const ImageJob& job);
  const std::string_view& kernels;
  void (&run)(const ImageWork& work);
  // The reference on the CPU, whose results the kernels must equal. It calls Leptonica where stock
  // Tesseract does, and is our own code where Tesseract has its own.
  void (&twin)(const ImageCall& call);
  // Sets the depth and the parameters that Tesseract uses at that resolution.
  void (&sample)(ImageJob& job, int resolution);
  // See known_answers.h.
  std::array<uint64_t, 2> answers;
  const OtherRounding* other_rounding = nullptr;
  // A faster form than Leptonica's, for the native back end. It gives what the kernels give.
  void (*native)(const ImageCall& call) = nullptr;
};

}  // namespace tessocl

#endif  // TESSOCL_IMAGE_DESCRIPTOR_H_
