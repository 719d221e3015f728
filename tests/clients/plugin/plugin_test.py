# SPDX-License-Identifier: Apache-2.0
"""Each job is compared with OCRmyPDF's own on stock, and must also have taken its shortcuts."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
import unittest
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any
from unittest import mock

import ocrmypdf
import pikepdf
import tesseract_opencl
from jobs import Job, add_scan
from pikepdf import Array, Dictionary, Name
from PIL import Image
from tesseract_opencl import raw_png

RELEASE = int(ocrmypdf.__version__.split(".")[0])
WITH_GHOSTSCRIPT = {"rasterizer": "ghostscript"} if RELEASE >= 17 else {}
READING = r"tesseract .*_ocr\.png"
GREY, COLOUR, BINARY = (Image.open(name + ".png") for name in ("grey", "colour", "binary"))
slow = unittest.skipUnless(os.environ["TEST_SLOW"], "needs TEST_SLOW")


def setUpModule() -> None:
    with pikepdf.new() as pdf:
        add_scan(pdf, GREY, quality=90)
        add_scan(pdf, COLOUR)
        add_scan(pdf, BINARY)
        pdf.save("mixed.pdf")


class JobTest(unittest.TestCase):
    def compare(self, stock: Job, ours: Job) -> dict[str, Any]:
        expected, found = stock.results(), ours.results()
        self.assertEqual(expected.keys(), found.keys(), found["messages"])
        for key in expected:
            self.assertTrue(
                expected[key] == found[key], f"{key}: {expected[key]}\n{found[key]}"[:4000]
            )
        self.assertEqual([], ours.survivors())
        return found

    def same(self, pdf: str, before: str = "", **options: Any) -> Job:
        stock, ours = (Job(plugin, before).call(pdf, **options) for plugin in (False, True))
        self.compare(stock, ours)
        return ours

    def assert_has_words(self, job: Job) -> None:
        self.assertRegex(job.sidecar.read_text(), r"[a-z]{3} [a-z]{3}")


class WholeJobs(JobTest):
    def test_the_command_with_default_options(self) -> None:
        stock, ours = (Job(plugin).run("mixed.pdf", "--jobs=2") for plugin in (False, True))
        self.assertEqual(0, self.compare(stock, ours)["status"])
        self.assert_has_words(ours)
        self.assertIn(len(ours.starts(READING)), (1, 2))
        self.assertEqual([], ours.starts("DEVICE=png(gray|16m)"))
        self.assertGreater(
            ours.notes("files-001")[0]["000002_rasterize.png"], len(COLOUR.tobytes())
        )
        self.assertEqual([{}], ours.notes("left"))
        self.assertEqual({0}, set(ours.notes("optimiser")[0].values()))

    def test_the_options_of_paperless(self) -> None:
        with pikepdf.new() as pdf:
            add_scan(pdf, COLOUR.rotate(1, Image.BILINEAR, fillcolor="white"))
            add_scan(pdf, GREY.rotate(180), quality=90)
            add_scan(pdf, Image.new("1", (300, 300), 1))
            pdf.save("askew.pdf")
        options: dict[str, Any] = {
            "rotate_pages": True,
            "rotate_pages_threshold": 0.1,
            "deskew": True,
            "clean": True,
        }
        ours = self.same("askew.pdf", skip_text=True, **options, **WITH_GHOSTSCRIPT)
        self.assert_has_words(ours)
        self.assertTrue(any("will rotate" in message for message in ours.messages))
        self.assertEqual(1, len(ours.starts(READING)))
        # The blank page fails in both modes, and so gets its own processes.
        self.assertEqual(["1", "3"], [m[1] for _, m in ours.starts(r"--psm 0 .*/0+(\d)_")])
        self.assertEqual(
            ["1", "2", "3", "3"], [m[1] for _, m in ours.starts(r"--psm 2 .*/0+(\d)_")]
        )
        self.assertGreater(ours.notes("files-000")[0]["000001_pp_clean.png"], len(COLOUR.tobytes()))

    @slow
    def test_hocr_and_kept_files(self) -> None:
        stock, ours = (
            Job(plugin).call("mixed.pdf", pdf_renderer="hocr", keep_temporary_files=True)
            for plugin in (False, True)
        )
        self.compare(stock, ours)
        self.assertEqual(1, len(ours.starts(READING)))
        self.assertEqual(6, len(ours.notes("left")[0]))
        for note in "left", "optimiser":
            self.assertEqual(stock.notes(note), ours.notes(note))

    @slow
    def test_stock_tesseract_under_the_plugin(self) -> None:
        ours = Job(True, tesseract=os.environ["TEST_STOCK"]).call("mixed.pdf", pages="1,3")
        self.compare(Job(True).call("mixed.pdf", pages="1,3"), ours)
        self.assertEqual(2, len(ours.starts(READING)))

    @slow
    def test_a_nearly_full_disk_gets_compressed_pictures(self) -> None:
        with mock.patch("shutil.disk_usage", return_value=mock.Mock(free=len(COLOUR.tobytes()))):
            ours = Job(True).call("mixed.pdf", pages="2")
        self.assertLess(ours.notes("files-001")[0]["000002_rasterize.png"], len(COLOUR.tobytes()))


class Scans(JobTest):
    """Tesseract has no time here. The pictures that it would get are compared."""

    def rendered(self, pdf: pikepdf.Pdf) -> list[int]:
        pdf.save("scans.pdf")
        ours = self.same("scans.pdf", tesseract_timeout=0, optimize=0, **WITH_GHOSTSCRIPT)
        self.assertEqual(len(pdf.pages), len(ours.notes("picture-*")))
        return sorted({int(m[1]) for _, m in ours.starts(r"FirstPage=(\d+) .*origin\.pdf")})

    def noise(self, mode: str, seed: int) -> Image.Image:
        samples = random.Random(seed).randbytes(150 * 100 * len(mode))
        return Image.frombytes(mode, (150, 100), samples)

    def test_only_plain_scans_are_not_rendered(self) -> None:
        pdf = pikepdf.new()

        def add(**how: Any) -> tuple[Any, Any]:
            return add_scan(pdf, self.noise("RGB", len(pdf.pages)), quality=80, **how)

        for _ in range(3):
            add()
        add()[0].Rotate = 180
        add()[0].CropBox = [5, 5, 20, 20]
        add()[0].Annots = [Dictionary(Subtype=Name.Square, Rect=[5, 5, 20, 20], C=[1, 0, 0], F=4)]
        add()[0].Contents = pdf.make_stream(b"q 36 0 0 24 0 0 cm /Scan Do Q 5 5 9 9 re f")
        add()[0].Resources.ColorSpace = Dictionary(
            DefaultRGB=Array([Name.CalRGB, Dictionary(WhitePoint=[1, 1, 1])])
        )
        add()[1].Decode = [1, 0] * 3
        add()[1].Mask = [0, 128] * 3
        add()[1].DecodeParms = Dictionary(ColorTransform=0)
        add(placing="-{w} 0 0 {h} {w} 0")
        add(progressive=True)
        _, image = add()
        image.write(image.read_raw_bytes()[:4000], filter=Name.DCTDecode)
        add()
        self.assertEqual([1, 2, *range(4, len(pdf.pages))], self.rendered(pdf))

    @slow
    def test_the_probe_finds_pages_that_are_drawn_otherwise(self) -> None:
        pdf = pikepdf.new()
        for placing in None, "{w} 0 0 -{h} 0 {h}":
            # Blank pages look the same either way up.
            for picture in [Image.new("L", (150, 100), 200)] * 2 + [self.noise("L", 1)]:
                add_scan(pdf, picture, placing, quality=80)
        self.assertEqual([1, 2, 4, 5, 6], self.rendered(pdf))


class Failures(JobTest):
    def test_a_tesseract_that_crashes(self) -> None:
        ours = self.same(
            "mixed.pdf", "case $* in *_ocr.png*) echo Lost; kill -SEGV $$; esac", pages="1"
        )
        self.assertIn("SubprocessOutputError", ours.status)
        self.assertIn("INFO [tesseract] Lost", ours.messages)

    @slow
    def test_a_ghostscript_that_fails(self) -> None:
        before = "case $* in *FirstPage*) echo Lost $SPY_FOLDER >&2; exit 1; esac"
        ours = self.same("mixed.pdf", before, pages="1", **WITH_GHOSTSCRIPT)
        self.assertIn("rasterizing failed", ours.status)

    @slow
    def test_messages_from_the_start_come_for_every_page(self) -> None:
        ours = self.same("mixed.pdf", "case $* in *_ocr.png*) echo Hello; esac", pages="1,3")
        self.assertEqual(2, ours.messages.count("INFO [tesseract] Hello"))

    def disturb(self, number: int, timeout: float) -> Job:
        """Sends that signal to the resident before the second page."""
        job = Job(True)

        def before_reading(page: Any) -> None:
            seconds = timeout if page.pageno == 1 else 180
            if RELEASE >= 17:
                page.options.tesseract.timeout = seconds
            else:
                page.options.tesseract_timeout = seconds
            if page.pageno == 1:
                os.kill(job.starts(READING)[0][0], number)

        with mock.patch("spy.before_reading", before_reading):
            job.call("mixed.pdf")
        self.assertEqual([], job.survivors())
        return job

    def test_a_timeout_costs_one_page(self) -> None:
        job = self.disturb(signal.SIGSTOP, 0.1)
        self.assertIn("WARNING [tesseract] took too long to OCR - skipping", job.messages)
        pages = job.sidecar.read_text().split("\f")
        self.assertEqual([False, True, False], ["skipped" in page for page in pages[:3]])

    @slow
    def test_a_resident_that_is_killed_costs_nothing(self) -> None:
        self.compare(Job(True).call("mixed.pdf"), self.disturb(signal.SIGKILL, 180))

    def test_ctrl_c_gets_no_second_try(self) -> None:
        # A job in the background would hand down that it ignores the signal.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for call in "_ocr.png", "FirstPage":
            job = Job(True, f"case $* in *{call}*) kill -INT $$; esac")
            job.call("mixed.pdf", pages="1", **WITH_GHOSTSCRIPT)
            self.assertIn("SubprocessOutputError", job.status)
            self.assertEqual(1, len(job.starts(call)))

    @slow
    def test_residents_end_with_a_job_that_is_killed(self) -> None:
        job = Job(True, 'case $* in *"--psm 2"*000002_*) kill -KILL $PPID; exit; esac')
        job.run("mixed.pdf", "--deskew", "--jobs=1", "--use-threads")
        self.assertEqual((-signal.SIGKILL, 1), (job.status, len(job.starts(READING))))
        deadline = time.monotonic() + 60
        while job.survivors() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual([], job.survivors())


class Parts(unittest.TestCase):
    def test_raw_pictures_load_like_compressed_ones(self) -> None:
        chance = random.Random(1)
        # The last size takes several bands, except in black and white.
        for mode, size in product(["1", "L", "RGB"], [(1, 1), (7, 2), (8, 3), (1001, 600)]):
            image = Image.frombytes(mode, size, chance.randbytes(size[0] * size[1] * 3))
            image.info["icc_profile"] = chance.randbytes(40)
            usual, raw = BytesIO(), BytesIO()
            image.save(usual, "PNG", dpi=(299.5, 72))
            raw_png.write(image, raw, dpi=(299.5, 72))
            Image.open(raw).verify()
            self.assertEqual(Image.open(usual).info, Image.open(raw).info)
            self.assertEqual(image.tobytes(), Image.open(raw).tobytes())

    @unittest.skipUnless(RELEASE == 14, "the others need no help")
    def test_the_last_check_still_finds_a_damaged_image(self) -> None:
        with pikepdf.new() as pdf:
            add_scan(pdf, GREY, quality=90)[1].write(b"no JPEG", filter=Name.DCTDecode)
            pdf.save("damaged.pdf")
        with self.assertLogs("ocrmypdf"):
            self.assertFalse(ocrmypdf._sync.check_pdf(Path("damaged.pdf")))
        with mock.patch("pikepdf.Pdf._decode_all_streams_and_discard") as slow_step:
            self.assertTrue(ocrmypdf._sync.check_pdf(Path("mixed.pdf")))
        slow_step.assert_not_called()

    @slow
    def test_the_package_prefers_its_own_tesseract_to_the_systems_alone(self) -> None:
        root = Path("un packed").resolve()
        shutil.copytree(Path(tesseract_opencl.__file__).parent, root / "python/tesseract_opencl")
        for file in "bin/tesseract", "bin/tesseract-opencl", "users/tesseract":
            (root / file).parent.mkdir(exist_ok=True)
            (root / file).touch(0o755)
        script = (
            "import os, shutil, sys, tesseract_opencl as t; print(shutil.which('tesseract'));"
            "os.environ['PATH'] = sys.argv[1]; t.programs.prefer_own_tesseract();"
            "print(shutil.which('tesseract'))"
        )
        found = subprocess.check_output(
            [sys.executable, "-c", script, f"{root}/users:/usr/bin"],
            env={"PATH": "/usr/bin:/bin", "PYTHONPATH": str(root / "python")},
            text=True,
        )
        self.assertEqual(f"{root}/bin/tesseract\n{root}/users/tesseract\n", found)
