# SPDX-License-Identifier: Apache-2.0
"""A second plugin, which notes in $SPY_FOLDER what OCRmyPDF works on."""

import hashlib
import json
import os
from pathlib import Path

from ocrmypdf import hookimpl

before_reading = None  # A test's function of the page's context.


def note(name, value):
    Path(os.environ["SPY_FOLDER"], name + ".json").write_text(json.dumps(value))


def sizes(folder):
    return {file.name: file.stat().st_size for file in folder.glob("*.png")}


@hookimpl(hookwrapper=True)
def filter_ocr_image(page, image):
    digest = hashlib.sha256(image.tobytes()).hexdigest()
    note(f"picture-{page.pageno:03}", [image.mode, image.size, image.info["dpi"], digest])
    note(f"files-{page.pageno:03}", sizes(page.work_folder))
    if before_reading:
        before_reading(page)
    yield


@hookimpl(hookwrapper=True)
def optimize_pdf(context):
    yield
    note("left", sizes(context.work_folder))
    note("optimiser", sizes(context.work_folder / "images"))
