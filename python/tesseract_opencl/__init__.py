# SPDX-License-Identifier: Apache-2.0
"""A plugin for OCRmyPDF: `ocrmypdf --plugin tesseract_opencl …`.

It takes away work around Tesseract that changes no result. OCRmyPDF's hooks could only replace its
engine and its rasteriser whole, with their options, messages and rounding, which differ between
releases. So those stay, and the plugin wraps the few functions through which they run a program or
write a file. All of these are named here.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any

import ocrmypdf
from ocrmypdf import hookimpl
from ocrmypdf._exec import ghostscript, tesseract
from packaging.version import Version
from PIL import Image, PngImagePlugin

from . import checking, job, programs, raw_png, reading, rendering

_RELEASE = Version(ocrmypdf.__version__).release[:2]


def _wrap(module: Any, name: str, wrapper: Callable[..., Any]) -> None:
    if hasattr(module, name):
        setattr(module, name, partial(wrapper, getattr(module, name)))


programs.prefer_own_tesseract()
_wrap(tesseract, "run", reading.run_tesseract)
_wrap(ghostscript, "run", rendering.run_ghostscript)
for _pipeline in "ocrmypdf._sync", "ocrmypdf._pipelines._common":
    _wrap(sys.modules.get(_pipeline), "preprocess_deskew", reading.deskew_once)
_wrap(sys.modules.get("ocrmypdf._sync"), "check_pdf", checking.check_pdf)
_PNG = PngImagePlugin.PngImageFile.format
Image.register_save(_PNG, partial(raw_png.save, Image.SAVE[_PNG]))


@hookimpl(hookwrapper=True)
def get_executor() -> Generator[None, Any, None]:
    outcome = yield
    if not outcome.excinfo:
        outcome.force_result(job.PageExecutor(outcome.get_result()))


@hookimpl(hookwrapper=True, tryfirst=True)
def filter_page_image(image_filename: Path) -> Generator[None, Any, None]:
    raw_png.compress(image_filename)
    yield


@hookimpl(hookwrapper=True)
def optimize_pdf(output_pdf: Path, context: Any) -> Generator[None, Any, None]:
    """The optimiser saves every image as PNG, which these releases read only from level 2 on."""
    options = context.options
    unread = _RELEASE <= (17, 10) and options.optimize < 2 and not options.keep_temporary_files
    token = raw_png.unread_folder.set(output_pdf.parent / "images" if unread else None)
    yield
    raw_png.unread_folder.reset(token)
