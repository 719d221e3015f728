// SPDX-License-Identifier: Apache-2.0
//
// Wraps an image job or text lines in a Call, with the arrays that the patched Tesseract would
// send. The tool and the tests use it to run a stage without Tesseract.

#ifndef TESSOCL_SAMPLE_CALLS_H_
#define TESSOCL_SAMPLE_CALLS_H_

#include <array>
#include <vector>

#include "image/samples.h"
#include "network/model.h"
#include "runtime/bytes.h"
#include "runtime/call.h"

namespace tessocl {

// It points into itself, and into `results`, which may be null if none is read.
struct ImageArrays {
  ImageArrays(const ImageJob& own, const void* source, ImageResults* results)
      : job(own),
        shape{job.width, job.height, job.depth,      job.stride,
              job.left,  job.top,    job.rect_width, job.rect_height},
        call{job.stage->name} {
    const bool raw = job.stage->source == SourceKind::kRawBytes;
    call.inputs = {{"shape", TESSOCL_INTS, shape.data(), sizeof shape},
                   {"parameters", TESSOCL_DOUBLES, job.parameters.data(),
                    job.stage->parameter_count * sizeof(double)},
                   {"pixels", raw ? TESSOCL_BYTES : TESSOCL_WORDS, source,
                    static_cast<size_t>(job.stride) * job.height}};
    for (size_t i = 0; results != nullptr && i < kMostResults && !job.stage->results[i].empty();
         ++i) {
      call.results.push_back(
          ResultIn(std::string(job.stage->results[i]), TESSOCL_WORDS, results->words[i]));
    }
  }
  ImageArrays(const ImageArrays&) = delete;
  ImageArrays& operator=(const ImageArrays&) = delete;

  ImageJob job;
  std::array<int32_t, 8> shape;
  Call call;
};

// It points into itself and into the lines.
struct LineArrays {
  LineArrays(const ModelPtr& model, const std::vector<NetworkLine>& lines,
             const char* stage = "network")
      : call{stage, {}, {}, model} {
    for (const NetworkLine& line : lines) {
      const size_t noise =
          line.noise != nullptr ? NoiseCount(line.width, model->network().height) : 0;
      widths.push_back(line.width);
      call.inputs.insert(call.inputs.end(),
                         {{"pixels", TESSOCL_WORDS, line.pixels, model->PixelBytes(line.width)},
                          {"levels", TESSOCL_FLOATS, line.levels, kGreyLevels * sizeof(float)},
                          {"noise", TESSOCL_FLOATS, line.noise, noise * sizeof(float)}});
      call.results.push_back(
          {"outputs", TESSOCL_FLOATS, [line, size = model->OutputBytes(line.width)](size_t bytes) {
             return bytes == size ? line.outputs : nullptr;
           }});
    }
    call.inputs.push_back({"widths", TESSOCL_INTS, widths.data(), BytesOf(widths).size});
    call.results.push_back(ResultIn("done", TESSOCL_INTS, done));
  }
  LineArrays(const LineArrays&) = delete;
  LineArrays& operator=(const LineArrays&) = delete;

  std::vector<int32_t> widths;
  std::vector<int32_t> done;
  Call call;
};

}  // namespace tessocl

#endif  // TESSOCL_SAMPLE_CALLS_H_
