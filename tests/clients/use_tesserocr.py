# SPDX-License-Identifier: Apache-2.0
"""Prints what tesserocr makes of images. Usage: threads|forks|late-forks IMAGE..."""

import ctypes
import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tesserocr
from PIL import Image


def read(path: str) -> str:
    with tesserocr.PyTessBaseAPI() as api:
        api.SetImage(Image.open(path))
        return api.GetUTF8Text() + api.GetTSVText(0) + api.GetHOCRText(0)


def read_in_child(path: str) -> None:
    Path(Path(path).name + ".txt").write_text(read(path))
    # multiprocessing would end the child with _exit(), which writes no report.
    ctypes.CDLL(None).exit(0)


def read_in_children(paths: list[str]) -> None:
    context = multiprocessing.get_context("fork")
    children = [context.Process(target=read_in_child, args=(path,)) for path in paths]
    for child in children:
        child.start()
    for child in children:
        child.join()
        print(child.exitcode, flush=True)


mode, *images = sys.argv[1:]
if mode == "threads":
    with ThreadPoolExecutor(len(images)) as pool:
        print(*pool.map(read, images))
else:
    if mode == "late-forks":
        print(read(images[0]), flush=True)
    read_in_children(images)
