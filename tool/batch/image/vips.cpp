// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/image/vips.h"

#include <map>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/system.h"
#include "tool/batch/image/pixels.h"

namespace tessocl::batch {
namespace {

constexpr const char* kPackage = "libvips-tools";

struct Loader {
  const char* name;
  bool has_pages;
};

// Left to choose, vips could hand the file to any of its loaders.
Loader LoaderOf(ImageFormat format, size_t page) {
  const std::map<ImageFormat, Loader> loaders = {
      {ImageFormat::kBmp, {"magickload", false}}, {ImageFormat::kGif, {"gifload", true}},
      {ImageFormat::kHeif, {"heifload", true}},   {ImageFormat::kJpeg, {"jpegload", false}},
      {ImageFormat::kPng, {"pngload", false}},    {ImageFormat::kJpeg2000, {"jp2kload", false}},
      {ImageFormat::kPnm, {"ppmload", false}},    {ImageFormat::kTiff, {"tiffload", true}},
      {ImageFormat::kWebp, {"webpload", true}}};
  if (loaders.count(format) == 0) {
    ThrowDamaged(page, "Leptonica cannot decode it");
  }
  return loaders.at(format);
}

void Call(std::vector<std::string> arguments, Sink output, size_t page, const Deadline& deadline) {
  const Ending ending = Run({std::move(arguments),
                             {{"LC_ALL", "C"}, {"VIPS_WARNING", "off"}, {"VIPS_CONCURRENCY", "1"}},
                             std::move(output)},
                            deadline, kPackage);
  if (!ending.failure.empty()) {
    throw BadFile("page " + std::to_string(page + 1) + " cannot be decoded: " + ending.Cause());
  }
}

}  // namespace

// It reads a copy, since vipsheader takes brackets in a name for options.
std::vector<PageHeader> ReadHeifHeaders(const std::string& path, const Surroundings& surroundings) {
  const auto copy = CopyOf(path, surroundings.temporary);
  std::vector<PageHeader> headers;
  for (uint32_t index = 0, count = 1; index < count; ++index) {
    PageHeader& header = headers.emplace_back();
    header.index = index;
    header.needs_vips = true;
    const auto take = [&](std::string_view view) {
      const std::string line(view);
      std::sscanf(line.c_str(), "width: %9" SCNu32, &header.width);
      std::sscanf(line.c_str(), "height: %9" SCNu32, &header.height);
      std::sscanf(line.c_str(), "n-pages: %9" SCNu32, &count);
    };
    Call({"vipsheader", "--all", copy->path() + Format("[page=%u]", index)}, ByLine(take), index,
         surroundings.deadline);
    CheckPageCount(count);
  }
  return headers;
}

PixPtr DecodeWithVips(const std::string& path, ImageFormat format, const PageHeader& header,
                      size_t page, const Surroundings& surroundings) {
  const Loader loader = LoaderOf(format, page);
  // ImageMagick finds commands and patterns in a file's name, so it gets a plain one.
  std::optional<Folder> folder;
  std::string name = NoOption(path);
  if (format == ImageFormat::kBmp) {
    name = folder.emplace(surroundings.temporary / UniqueName()) / "page.bmp";
    std::filesystem::copy(AsPath(Resolved(path)), AsPath(name),
                          os::kWindows ? std::filesystem::copy_options::none
                                       : std::filesystem::copy_options::create_symlinks);
  }
  // JPEG and TIFF have been checked, and by rules that spare harmless faults.
  const bool checked = format == ImageFormat::kJpeg || format == ImageFormat::kTiff;
  std::vector<std::string> arguments = {"vips",
                                        loader.name,
                                        name,
                                        ".png[compression=0,strip]",
                                        "--access=sequential",
                                        checked ? "--fail-on=none" : "--fail-on=error"};
  if (loader.has_pages) {
    arguments.push_back("--page=" + std::to_string(header.index));
  }
  std::string png;
  Call(std::move(arguments), Into(png), page, surroundings.deadline);
  PixPtr image(pixReadMemPng(reinterpret_cast<const l_uint8*>(png.data()), png.size()));
  if (!image) {
    ThrowDamaged(page, "vips gave no image of it, or memory is short");
  }
  // Where vips knows no resolution, it states one of its own.
  if (pixGetYRes(image.get()) <= 72) {
    pixSetXRes(image.get(), 0);
    pixSetYRes(image.get(), 0);
  }
  return image;
}

}  // namespace tessocl::batch
