# SPDX-License-Identifier: Apache-2.0
"""Leaves OCRmyPDF's passing pictures uncompressed.

It saves a page as PNG after each step, only to load it in the next. With a fast Tesseract, that
takes longer than reading the page.
"""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from PIL import Image

from .job import current_page

_STEPS = ("rasterize.png", "rasterize_ocr.png", "pp_deskew.png", "pp_clean.png", "ocr.png")
_BITS = {"1": 1, "L": 8, "RGB": 24}
_SIGNATURE_SIZE = 8
_BAND_SIZE = 1 << 19

# The folder whose PNG files nothing will read.
unread_folder: ContextVar[Path | None] = ContextVar("unread_folder", default=None)


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = _SIGNATURE_SIZE
    while start < len(png):
        size, kind = struct.unpack_from(">I4s", png, start)
        yield kind, png[start + 8 : start + 8 + size]
        start += size + 12


def _write_chunk(file: IO[bytes], kind: bytes, data: bytes) -> None:
    file.write(struct.pack(">I4s", len(data), kind))
    file.write(data)
    file.write(struct.pack(">I", zlib.crc32(data, zlib.crc32(kind))))


def _row_size(image: Image.Image) -> int:
    return (image.width * _BITS[image.mode] + 7) // 8


def write(image: Image.Image, file: IO[bytes], **options: Any) -> None:
    """Like Pillow's `save`, whose `compress_level=0` would still try five filters on each row."""
    first_row = BytesIO()
    image.crop((0, 0, image.width, 1)).save(first_row, "PNG", **options)
    file.write(first_row.getvalue()[:_SIGNATURE_SIZE])
    for kind, data in _chunks(first_row.getvalue()):
        if kind == b"IHDR":
            _write_chunk(file, kind, struct.pack(">II", *image.size) + data[8:])
        elif kind not in (b"IDAT", b"IEND"):
            _write_chunk(file, kind, data)
    stride = _row_size(image) + 1
    rows = max(1, _BAND_SIZE // stride)
    stream = zlib.compressobj(0)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        # Each row's padding is the next one's filter: 0 for none.
        padded = memoryview(band.tobytes("raw", image.mode, stride))
        _write_chunk(file, b"IDAT", stream.compress(b"\0") + stream.compress(padded[:-1]))
    _write_chunk(file, b"IDAT", stream.flush())
    _write_chunk(file, b"IEND", b"")


def save(usual: Callable[..., None], image: Any, file: IO[bytes], name: str | bytes) -> None:
    """Stands in for Pillow's writer of PNG."""
    path = Path(os.fsdecode(name))
    unread = unread_folder.get()
    if unread and path.suffix == ".png" and path.parent.resolve() == unread.resolve():
        return
    page = current_page.get()
    steps = map(page.context.get_path, _STEPS) if page else ()
    step = next((step for step in steps if step.name == path.name), None)
    if page and step:
        page.raw_files.pop(step, None)
        if image.mode in _BITS and page.has_room_for(_row_size(image) * image.height):
            page.raw_files[step] = dict(image.encoderinfo)
            write(image, file, **image.encoderinfo)
            return
    usual(image, file, name)


def compress(path: Path) -> None:
    """Gives a picture that goes into the PDF the bytes that it would have had."""
    page = current_page.get()
    if page and path in page.raw_files:
        with Image.open(path) as image:
            compressed = BytesIO()
            image.save(compressed, "PNG", **page.raw_files.pop(path))
        path.write_bytes(compressed.getbuffer())
