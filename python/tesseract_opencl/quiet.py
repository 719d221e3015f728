# SPDX-License-Identifier: Apache-2.0
"""Opens a PDF without adding to the job's messages. Some releases of pikepdf log every file."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import pikepdf

_quiet = ContextVar("quiet", default=False)

logging.getLogger(pikepdf.Pdf.__module__).addFilter(lambda record: not _quiet.get())


@contextmanager
def open_pdf(file: Path) -> Iterator[pikepdf.Pdf]:
    token = _quiet.set(True)
    try:
        with pikepdf.open(file) as pdf:
            yield pdf
    finally:
        _quiet.reset(token)
