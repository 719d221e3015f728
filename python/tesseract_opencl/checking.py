# SPDX-License-Identifier: Apache-2.0
"""Speeds up OCRmyPDF 14's check of its output.

There pikepdf decodes every image to see that it can, and compresses the result to throw it away.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

import pikepdf

from .quiet import open_pdf

_SLOW_STEP = "_decode_all_streams_and_discard"


def _decodes_cleanly(file: Path) -> bool:
    try:
        with open_pdf(file) as pdf, open(os.devnull, "wb") as nowhere:
            pdf.save(
                nowhere,
                compress_streams=False,
                stream_decode_level=pikepdf.StreamDecodeLevel.all,
                fix_metadata_version=False,
            )
            return not pdf.get_warnings()
    except Exception:  # The usual check will say what is wrong.
        return False


def check_pdf(check: Callable[[Path], bool], file: Path) -> bool:
    slow_step = vars(pikepdf.Pdf).get(_SLOW_STEP)
    if slow_step is None or not _decodes_cleanly(file):
        return check(file)
    setattr(pikepdf.Pdf, _SLOW_STEP, lambda pdf: None)
    try:
        return check(file)
    finally:
        setattr(pikepdf.Pdf, _SLOW_STEP, slow_step)
