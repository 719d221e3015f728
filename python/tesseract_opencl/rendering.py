# SPDX-License-Identifier: Apache-2.0
"""Stands between OCRmyPDF and Ghostscript, which spends most of its time on compressing its PNG.

OCRmyPDF gets the same picture from a device that does not compress, or straight from a scan.
"""

from __future__ import annotations

import logging
import os
import signal
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from subprocess import CalledProcessError, CompletedProcess
from typing import Any

from ocrmypdf.pdfinfo import Encoding
from PIL import Image

from . import raw_png
from .job import Page, current_page
from .reading import Run
from .scans import Scan, find_scan

log = logging.getLogger(__name__)

# Each pair has one colour model. The PNM devices round greys in another way.
_RAW_DEVICES = {"-sDEVICE=pnggray": "-sDEVICE=tiffgray", "-sDEVICE=png16m": "-sDEVICE=tiff24nc"}
_PAGE_OPTIONS = ("-dFirstPage=", "-dLastPage=")
# A probe costs about as much as skipping this many pages saves.
_PAGES_BEFORE_PROBE = 2


class _Rendering:
    """One of OCRmyPDF's calls: gs OPTION… -o OUTPUT OPTION… -f PDF."""

    def __init__(
        self, page: Page, run: Run, arguments: list[str], settings: dict[str, Any]
    ) -> None:
        self._page, self._run, self._settings = page, run, settings
        self._pdf = Path(arguments[-1])
        self._device = next(word for word in arguments if word in _RAW_DEVICES)
        self._index = int(self._value(arguments, _PAGE_OPTIONS[0])) - 1
        self._resolution = float(self._value(arguments, "-r").split("x")[0])
        place = arguments.index("-o")
        self.output = arguments[place + 1]
        self._program, *others = arguments[:place] + arguments[place + 2 : -2]
        self._options = [w for w in others if w != self._device and not w.startswith(_PAGE_OPTIONS)]

    @staticmethod
    def _value(arguments: list[str], option: str) -> str:
        return next(word for word in arguments if word.startswith(option)).removeprefix(option)

    def _draw(self, device: str, *source: str) -> Image.Image | None:
        """None if Ghostscript has a complaint."""
        file = self._page.context.get_path("raw_rendering")
        # A percent sign would start a page number's format.
        output = os.fspath(file).replace("%", "%%")
        try:
            command = [self._program, *self._options, device, "-o", output, *source]
            if b"error" in self._run(command, **self._settings).stderr.lower():
                return None
            with file.open("rb") as stream:
                picture = Image.open(stream)
                picture.load()
                return picture
        except CalledProcessError as error:
            if error.returncode == -signal.SIGINT:  # The user wants no second try.
                raise
            return None
        except (OSError, Image.DecompressionBombError):
            return None
        finally:
            file.unlink(missing_ok=True)

    def _draw_page(self, pdf: Path, index: int) -> Image.Image | None:
        pages = [f"{option}{index + 1}" for option in _PAGE_OPTIONS]
        return self._draw(_RAW_DEVICES[self._device], *pages, "-f", os.fspath(pdf))

    def _draws_as_is(self, scan: Scan) -> bool:
        file = self._page.context.get_path("probe.pdf")
        own = scan.write_probe(file).picture()
        drawn = self._draw_page(file, 0)
        file.unlink()
        if own is None or drawn is None or (own.mode, own.size) != (drawn.mode, drawn.size):
            return False
        return own.tobytes() == drawn.tobytes()

    def _pixels(self) -> Image.Image | None:
        job, images = self._page.job, self._page.context.pageinfo.images
        one_jpeg = len(images) == 1 and images[0].enc == Encoding.jpeg
        scan = find_scan(self._pdf, self._index) if one_jpeg else None
        if scan is None:
            return self._draw_page(self._pdf, self._index)
        kind = scan.kind, self._device, *self._options
        # Those pages also show that Ghostscript finds no fault with the file as a whole.
        if kind not in job.drawn_as_is and job.rendered[kind] >= _PAGES_BEFORE_PROBE:
            job.drawn_as_is[kind] = False  # Other threads need not probe too.
            job.drawn_as_is[kind] = self._draws_as_is(scan)
        if job.drawn_as_is.get(kind) and (picture := scan.picture()) is not None:
            log.debug("The page is its JPEG image, and is not rendered")
            return picture
        picture = self._draw_page(self._pdf, self._index)
        job.rendered[kind] += picture is not None
        return picture

    def _dot(self) -> Image.Image | None:
        """Shows which colour profile this Ghostscript puts into its PNG files."""
        dots = self._page.job.dots
        if self._device not in dots:
            dots[self._device] = self._draw(self._device, "-g1x1", "-c", "showpage")
        return dots[self._device]

    def picture(self) -> Image.Image | None:
        context = self._page.context
        inches = float(context.pageinfo.width_inches * context.pageinfo.height_inches)
        if not self._page.has_room_for(3 * inches * self._resolution**2):
            return None
        info = {}
        # Otherwise only Tesseract sees the picture, and it knows no profiles.
        if not context.options.lossless_reconstruction:
            if (dot := self._dot()) is None:
                return None
            info = {"icc_profile": dot.info.get("icc_profile")}
        if (picture := self._pixels()) is not None:
            picture.info = info
        return picture


def run_ghostscript(run: Run, arguments: Sequence[Any], **settings: Any) -> CompletedProcess[Any]:
    """Whatever goes wrong is done again by OCRmyPDF's own command, and so fails in the usual way."""
    page = current_page.get()
    words = [os.fspath(word) for word in arguments]
    if page is None or not _RAW_DEVICES.keys() & words or "-o" not in words or words[-2] != "-f":
        return run(arguments, **settings)
    rendering = _Rendering(page, run, words, settings)
    picture = rendering.picture()
    if picture is None:
        return run(arguments, **settings)
    if rendering.output != "-":
        picture.save(rendering.output, "PNG")
        return CompletedProcess(arguments, 0, b"", b"")
    png = BytesIO()
    raw_png.write(picture, png)
    return CompletedProcess(arguments, 0, png.getvalue(), b"")
