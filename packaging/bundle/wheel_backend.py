# SPDX-License-Identifier: Apache-2.0
"""What pip calls (PEP 517). `quickstart` builds the wheel.

`pip install --config-settings tesseract=SOURCE` is `quickstart --tesseract=SOURCE`.
"""

from __future__ import annotations

import email
import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]


def _output_of(*command: str | Path) -> bytes:
    """Leaves the command's own message as the last word if it fails."""
    result = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)
    return result.stdout


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    choices = [f"--{name}={value}" for name, value in (config_settings or {}).items() if name == "tesseract"]
    _output_of("bash", TOP / "quickstart", *choices, "--no-sudo", "--bundle=wheel")
    (wheel,) = (TOP / "_build/dist").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    metadata = _output_of(TOP / "packaging/bundle/fill-in", "METADATA")
    folder = f"tesseract_opencl-{email.message_from_bytes(metadata)['Version']}"
    name = f"{folder}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for file in _output_of(TOP / "build-aux/list-sources").decode().splitlines():
            archive.add(TOP / file, f"{folder}/{file}")
        entry = tarfile.TarInfo(f"{folder}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return name
