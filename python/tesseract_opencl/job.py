# SPDX-License-Identifier: Apache-2.0
"""Which page a thread is working on, and what a process keeps between a job's pages.

Every shortcut asks for the current page and does nothing without one. So other code in the same
process, such as Paperless-ngx's own, is left alone.
"""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from ocrmypdf import Executor, PageContext
from ocrmypdf.builtin_plugins.tesseract_ocr import TesseractOcrEngine
from ocrmypdf.helpers import available_cpu_count
from PIL import Image

from .resident import Residents

# A page has up to six raw pictures at once, and OCRmyPDF needs room for its own files.
_PICTURES_OF_ROOM = 12
# One more copy of a picture may be in memory.
_LARGEST_PICTURE = 256 << 20


@dataclass
class Job:
    residents: Residents = field(default_factory=Residents)
    rendered: Counter[Hashable] = field(default_factory=Counter)  # Pages, by their kind of scan.
    drawn_as_is: dict[Hashable, bool] = field(default_factory=dict)  # By that kind too.
    dots: dict[str, Image.Image | None] = field(default_factory=dict)  # By Ghostscript's device.


@dataclass
class Page:
    context: Any
    job: Job
    raw_files: dict[Path, dict[str, Any]] = field(default_factory=dict)  # With `save`'s options.
    deskewed: tuple[Path, Path] | None = None  # The last input and its result.
    tesseract_failed: bool = False

    @property
    def keeps_files(self) -> bool:
        """The API's separate step to hOCR works in a folder of the caller's."""
        options = self.context.options
        return options.keep_temporary_files or bool(getattr(options, "output_folder", None))

    def has_room_for(self, size: float) -> bool:
        """Whether uncompressed pictures of that many bytes may lie in the job's folder."""
        options = self.context.options
        needed = size * _PICTURES_OF_ROOM * (options.jobs or available_cpu_count())
        free = shutil.disk_usage(self.context.work_folder).free
        return not self.keeps_files and size <= _LARGEST_PICTURE and needed < free


current_page: ContextVar[Page | None] = ContextVar("current_page", default=None)

_jobs: dict[Path, Job] = {}


def _end_jobs() -> None:
    while _jobs:
        _jobs.popitem()[1].residents.end()


def _job_in(folder: Path) -> Job:
    fresh = Job()
    job = _jobs.setdefault(folder, fresh)
    if job is fresh:
        # For a pool's process, which runs no `atexit` functions.
        Finalize(job, job.residents.end, exitpriority=0)
    return job


def _uses_tesseract(context: Any) -> bool:
    """Another plugin's engine may upload or embed the files that it is given."""
    manager = getattr(context.plugin_manager, "pluggy_manager", context.plugin_manager)
    return isinstance(manager.hook.get_ocr_engine(options=context.options), TesseractOcrEngine)


def _run_task(task: Callable[..., Any], *arguments: Any) -> Any:
    context = arguments[0] if arguments else None
    if not isinstance(context, PageContext) or not _uses_tesseract(context):
        return task(*arguments)
    page = Page(context, _job_in(context.work_folder))
    token = current_page.set(page)
    try:
        return task(*arguments)
    finally:
        current_page.reset(token)
        for file in page.raw_files:
            file.unlink(missing_ok=True)


class PageExecutor(Executor):
    """Lets another executor do the work, and marks where each page and the job end."""

    def __init__(self, inner: Executor) -> None:
        super().__init__(pbar_class=inner.pbar_class)
        self._inner = inner

    def _execute(self, *, task: Callable[..., Any], **rest: Any) -> None:
        try:
            self._inner._execute(task=partial(_run_task, task), **rest)
        finally:
            # OCRmyPDF runs one executor at a time in a process.
            _end_jobs()
