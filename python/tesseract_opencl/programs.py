# SPDX-License-Identifier: Apache-2.0
"""Finds the `tesseract` that came with this package."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_TOOL = "tesseract-opencl"
_SYSTEM_FOLDERS = (Path("/usr/bin"), Path("/bin"))


def _own_folder() -> Path | None:
    """In the tarball and the .deb, bin/ lies beside python/. A wheel's installer chooses its place."""
    tools = [Path(__file__).resolve().parents[2] / "bin" / _TOOL]
    with suppress(metadata.PackageNotFoundError):
        tools += [Path(file.locate()) for file in metadata.files(_TOOL) or () if file.name == _TOOL]
    return next((tool.parent.resolve() for tool in tools if tool.is_file()), None)


def prefer_own_tesseract() -> None:
    """It goes before the system's, but not before one that the user has put on the PATH."""
    found = shutil.which("tesseract")
    if (found is None or Path(found).parent in _SYSTEM_FOLDERS) and (folder := _own_folder()):
        os.environ["PATH"] = os.pathsep.join([os.fspath(folder), *os.get_exec_path()])
