# SPDX-License-Identifier: Apache-2.0
"""Makes PDFs, and runs OCRmyPDF on them in a way that shows which programs it starts."""

from __future__ import annotations

import json
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from typing import Any
from unittest import mock

import ocrmypdf
import pikepdf
from pikepdf import Name
from PIL import Image

GHOSTSCRIPT = shutil.which("gs") or "gs"


def add_scan(
    pdf: pikepdf.Pdf, picture: Image.Image, placing: str | None = None, **saving: Any
) -> tuple[Any, Any]:
    """Appends a page that is the picture at 300 dpi, and returns that page and its image."""
    data = BytesIO()
    if saving:
        picture.save(data, "JPEG", **saving)
    image = pdf.make_stream(
        data.getvalue() or picture.tobytes(),
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        BitsPerComponent=1 if picture.mode == "1" else 8,
        ColorSpace=Name.DeviceRGB if picture.mode == "RGB" else Name.DeviceGray,
        **({"Filter": Name.DCTDecode} if saving else {}),
    )
    width, height = (round(side * 72 / 300, 2) for side in picture.size)
    page = pdf.add_blank_page(page_size=(width, height)).obj
    page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Scan=image))
    matrix = (placing or "{w} 0 0 {h} 0 0").format(w=width, h=height)
    page.Contents = pdf.make_stream(f"q {matrix} cm /Scan Do Q".encode())
    return page, image


def is_alive(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(f"{record.levelname} {record.getMessage()}")


class Job:
    """With the plugin and the patched Tesseract, or with neither.

    The shell commands `before` run whenever one of the two programs is started.
    """

    def __init__(self, plugin: bool, before: str = "", tesseract: str | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.plugins = ["tesseract_opencl", "spy"] if plugin else ["spy"]
        self.output, self.sidecar = self.folder / "out.pdf", self.folder / "out.txt"
        self.status: Any = None
        self.messages: list[str] = []
        tesseract = tesseract or os.environ["TEST_PATCHED" if plugin else "TEST_STOCK"]
        for name, program in ("tesseract", tesseract), ("gs", GHOSTSCRIPT):
            (self.folder / name).write_text(
                f'#!/bin/sh\necho "$$ {name} $*" >>"$SPY_FOLDER/starts"\n'
                f'{before}\nexec {shlex.quote(program)} "$@"\n'
            )
            (self.folder / name).chmod(0o755)
        self.variables = {
            "PATH": f"{self.folder}:{os.environ['PATH']}",
            "SPY_FOLDER": str(self.folder),
            "OMP_THREAD_LIMIT": "1",
        }

    def call(self, pdf: str, **options: Any) -> Job:
        """As Paperless-ngx does."""
        options = {"output_type": "pdf", "jobs": 1, "sidecar": self.sidecar, **options}
        handler, log = Messages(), logging.getLogger("ocrmypdf")
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        with mock.patch.dict(os.environ, self.variables):
            with mock.patch("tempfile.tempdir", str(self.folder)):
                try:
                    self.status = ocrmypdf.ocr(
                        pdf,
                        self.output,
                        plugins=self.plugins,
                        use_threads=True,
                        progress_bar=False,
                        **options,
                    )
                except ocrmypdf.exceptions.ExitCodeException as error:
                    self.status = repr(error)
        log.removeHandler(handler)
        self.messages = handler.lines
        return self

    def start(self, pdf: str, *options: str) -> subprocess.Popen[str]:
        plugins = [f"--plugin={name}" for name in self.plugins]
        return subprocess.Popen(
            [sys.executable, "-m", "ocrmypdf", *plugins, *options]
            + ["--sidecar", str(self.sidecar), pdf, str(self.output)],
            env={**os.environ, **self.variables, "TMPDIR": str(self.folder)},
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, pdf: str, *options: str) -> Job:
        with self.start(pdf, *options) as process:
            self.messages = process.communicate()[1].splitlines()
        self.status = process.returncode
        return self

    def starts(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """The process and the match for each start of a program that has the pattern."""
        lines = (self.folder / "starts").read_text().splitlines()
        return [(int(line.split()[0]), m) for line in lines if (m := re.search(pattern, line))]

    def survivors(self) -> list[int]:
        return [process for process, _ in self.starts("") if is_alive(process)]

    def notes(self, pattern: str) -> list[Any]:
        return [
            json.loads(file.read_text()) for file in sorted(self.folder.glob(pattern + ".json"))
        ]

    def results(self) -> dict[str, Any]:
        # The file's size depends on the clock, and pages end in any order.
        varying = rf"{self.folder}|offset \d+|^ *\d+ (?=Opened)"
        lines = [re.sub(varying, "", line) for line in self.messages]
        messages = sorted(line for line in lines if not re.search("ratio|size", line))
        results = {"status": self.status, "messages": messages, "pictures": self.notes("picture-*")}
        if self.output.exists():
            results["text"] = self.sidecar.read_text()
            words = subprocess.run(["pdftotext", "-bbox", self.output, "-"], capture_output=True)
            results["words"] = words.stdout[words.stdout.index(b"<body>") :]
            with pikepdf.open(self.output) as pdf:
                results["turns"] = [page.obj.get("/Rotate") for page in pdf.pages]
                results["streams"] = sorted(
                    stream.read_raw_bytes()
                    for stream in pdf.objects
                    if isinstance(stream, pikepdf.Stream)
                    and (stream.get("/Subtype") == "/Image" or set(stream.keys()) >= {"/N"})
                    and stream.get("/Type") != "/ObjStm"
                )
        return results
