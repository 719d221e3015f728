# SPDX-License-Identifier: Apache-2.0
"""A second plugin, which notes in $SPY_FOLDER what OCRmyPDF works on."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ocrmypdf import hookimpl
from PIL import Image

# A test's function of the page's context.
before_reading: Callable[[Any], None] | None = None


def note(name: str, value: Any) -> None:
    Path(os.environ["SPY_FOLDER"], name + ".json").write_text(json.dumps(value))


def sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.glob("*.png")}


@hookimpl(hookwrapper=True)
def filter_ocr_image(page: Any, image: Image.Image) -> Iterator[None]:
    digest = hashlib.sha256(image.tobytes()).hexdigest()
    note(f"picture-{page.pageno:03}", [image.mode, image.size, image.info["dpi"], digest])
    note(f"files-{page.pageno:03}", sizes(page.work_folder))
    if before_reading:
        before_reading(page)
    yield


@hookimpl(hookwrapper=True)
def optimize_pdf(context: Any) -> Iterator[None]:
    yield
    note("left", sizes(context.work_folder))
    note("optimiser", sizes(context.work_folder / "images"))
