# SPDX-License-Identifier: Apache-2.0
"""Finds the pages that are one JPEG image and nothing else.

That a renderer draws such a page pixel for pixel depends on its rounding and on its decoder. So a
scan also makes a probe: the same page with another picture, on which any difference would show.
"""

from __future__ import annotations

import random
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import pikepdf
from PIL import Image, JpegImagePlugin

from .quiet import open_pdf

# Whatever else a dictionary holds may change the picture, as masks, /Decode and annotations do.
_PAGE_KEYS = {"/Type", "/Parent", "/MediaBox", "/CropBox", "/Rotate", "/Resources", "/Contents"}
_RESOURCE_KEYS = {"/XObject", "/ProcSet"}
_IMAGE_KEYS = {"/Type", "/Subtype", "/Name", "/Length", "/Width", "/Height", "/BitsPerComponent"}
_IMAGE_KEYS |= {"/ColorSpace", "/Filter"}
_UNWANTED_IN_CATALOG = {"/AcroForm", "/OCProperties", "/OutputIntents"}
_MODES = {"/DeviceGray": "L", "/DeviceRGB": "RGB"}
_PROBE_STRIP = 64


@dataclass(frozen=True)
class Kind:
    """All that the drawing depends on, but for the samples."""

    box: bytes
    placing: bytes
    colours: str
    size: tuple[int, int]
    sampling: int


@dataclass(frozen=True)
class Scan:
    kind: Kind
    jpeg: bytes

    def picture(self) -> Image.Image | None:
        """None if the data is damaged."""
        try:
            picture = Image.open(BytesIO(self.jpeg))
            picture.load()
        except OSError:
            return None
        return picture

    def write_probe(self, file: Path) -> Scan:
        """A cross of noise tells each row and each column from its neighbours."""
        kind = self.kind
        width, height = kind.size
        picture = Image.new(_MODES[kind.colours], kind.size, "grey")
        noise = random.Random(0)
        for strip in (width, _PROBE_STRIP), (_PROBE_STRIP, height):
            samples = noise.randbytes(strip[0] * strip[1] * len(picture.mode))
            picture.paste(Image.frombytes(picture.mode, strip, samples))
        jpeg = BytesIO()
        picture.save(jpeg, "JPEG", quality=95, subsampling=kind.sampling)
        with pikepdf.new() as pdf:
            image = pdf.make_stream(
                jpeg.getvalue(),
                Subtype=pikepdf.Name.Image,
                Width=width,
                Height=height,
                BitsPerComponent=8,
                ColorSpace=pikepdf.Name(kind.colours),
                Filter=pikepdf.Name.DCTDecode,
            )
            page = pdf.add_blank_page().obj
            page.MediaBox = pikepdf.Object.parse(kind.box)
            page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Probe=image))
            page.Contents = pdf.make_stream(b"q " + kind.placing + b" /Probe Do Q")
            pdf.save(file)
        return Scan(kind, jpeg.getvalue())


def _only_image(page: Any) -> tuple[Any, bytes] | None:
    """The image and the operator that places it."""
    if (
        not set(page.keys()) <= _PAGE_KEYS
        or not set(page.Resources.keys()) <= _RESOURCE_KEYS
        or page.get("/Rotate", 0) != 0
        or page.get("/CropBox", page.MediaBox) != page.MediaBox
    ):
        return None
    steps: list[Any] = pikepdf.parse_content_stream(page)
    if [str(step.operator) for step in steps] != ["q", "cm", "Do", "Q"]:
        return None
    (name,) = steps[2].operands
    return page.Resources.XObject[name], pikepdf.unparse_content_stream(steps[1:2])


def _sampling(header: Any) -> int | None:
    """None unless it is a baseline JFIF file that Pillow could have written."""
    if not {"jfif"} == {"jfif", "adobe", "progressive"} & header.info.keys():
        return None
    if header.mode == "L":
        return 0 if header.layer[0][1:3] == (1, 1) else None
    sampling = JpegImagePlugin.get_sampling(header)
    return sampling if sampling >= 0 and [layer[0] for layer in header.layer] == [1, 2, 3] else None


def _scan_on(page: Any) -> Scan | None:
    found = _only_image(page)
    if found is None:
        return None
    image, placing = found
    if (
        not set(image.keys()) <= _IMAGE_KEYS
        or image.Subtype != "/Image"
        or image.Filter not in ("/DCTDecode", pikepdf.Array([pikepdf.Name.DCTDecode]))
        or image.BitsPerComponent != 8
        or not isinstance(image.ColorSpace, pikepdf.Name)
    ):
        return None
    colours, jpeg = str(image.ColorSpace), image.read_raw_bytes()
    with Image.open(BytesIO(jpeg), formats=["JPEG"]) as header:
        if header.mode != _MODES.get(colours) or header.size != (image.Width, image.Height):
            return None
        sampling = _sampling(header)
    if sampling is None:
        return None
    box = pikepdf.Array(list(page.MediaBox)).unparse()
    return Scan(Kind(box, placing, colours, header.size, sampling), jpeg)


def find_scan(file: Path, index: int) -> Scan | None:
    try:
        with open_pdf(file) as pdf:
            if _UNWANTED_IN_CATALOG & set(pdf.Root.keys()):
                return None
            scan = _scan_on(pdf.pages[index].obj)
            return None if pdf.get_warnings() else scan
    except Exception:  # A malformed file, in any of many ways. The renderer will say which.
        return None
