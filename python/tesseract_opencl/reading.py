# SPDX-License-Identifier: Apache-2.0
"""Stands between OCRmyPDF and the `tesseract` program.

OCRmyPDF still makes the command line, and still judges the messages and a timeout.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from subprocess import CompletedProcess, SubprocessError
from typing import Any

from .job import Page, current_page
from .resident import Command

log = logging.getLogger(__name__)

Run = Callable[..., CompletedProcess[Any]]


def _ask_resident(page: Page, arguments: list[str], settings: dict[str, Any]) -> bytes | None:
    stem = os.fspath(page.context.get_path(""))
    place = next((i for i, word in enumerate(arguments[:-1]) if word.startswith(stem)), None)
    # In this mode, which gives the skew, the program never stays.
    layout_only = ("--psm", "2") in zip(arguments, arguments[1:], strict=False)
    if place is None or layout_only or settings.get("timeout") == 0:
        return None
    image, output, *configs = arguments[place:]
    command = Command(tuple(arguments[:place]), tuple(configs), output == "stdout")
    log.debug("Asking a resident: %s", arguments)
    return page.job.residents.read(
        command, image, output, settings.get("env") or os.environ, settings.get("timeout")
    )


def run_tesseract(run: Run, arguments: Sequence[Any], **settings: Any) -> CompletedProcess[Any]:
    """A page that fails is read again by a process of its own, so that it fails in the usual way."""
    page = current_page.get()
    if page is None:
        return run(arguments, **settings)
    try:
        printed = _ask_resident(page, [os.fspath(word) for word in arguments], settings)
        if printed is None:
            return run(arguments, **settings)
        return CompletedProcess(arguments, 0, printed)
    except SubprocessError:
        page.tesseract_failed = True
        raise


def deskew_once(deskew: Callable[[Path, Any], Path], input_file: Path, page_context: Any) -> Path:
    """With --clean, OCRmyPDF measures and turns a page twice, from the same file to the same file."""
    page = current_page.get()
    if page is None:
        return deskew(input_file, page_context)
    # A failure's messages are due twice.
    if page.deskewed is None or page.deskewed[0] != input_file or page.tesseract_failed:
        page.tesseract_failed = False
        page.deskewed = input_file, deskew(input_file, page_context)
    return page.deskewed[1]
