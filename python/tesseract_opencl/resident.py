# SPDX-License-Identifier: Apache-2.0
"""Keeps `tesseract` loaded between pages, by the protocol in patches/glue/pages/resident.h."""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# The protocol wants its socket as descriptor 3, which `subprocess` cannot arrange.
_LAUNCHER = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh"]
_OUTPUT = "page"
_SECONDS_TO_END = 10


@dataclass(frozen=True)
class Command:
    """A command line without the names of its image and its output, which stand in the middle."""

    options: tuple[str, ...]
    configs: tuple[str, ...]
    to_stdout: bool


class _Resident:
    """One process. Stock's program, or ours where pages affect each other, ends after one page."""

    def __init__(self, command: Command, image: str, environment: Mapping[str, str]) -> None:
        self._command = command
        self._started = self._idle = self.reusable = False
        self._folder = tempfile.TemporaryDirectory(
            dir=Path(image).parent, ignore_cleanup_errors=True
        )
        self._messages = tempfile.TemporaryFile(dir=self._folder.name, buffering=0)
        output = "stdout" if command.to_stdout else os.path.join(self._folder.name, _OUTPUT)
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*_LAUNCHER, *command.options, image, output, *command.configs],
                stdin=theirs.fileno(),
                stdout=self._messages,
                stderr=subprocess.STDOUT,
                env={**environment, "TESSERACT_OPENCL_RESIDENT": image + output},
            )

    def _reply(self, request: bytes, timeout: float | None) -> bytes:
        """Empty if the process has ended."""
        self._channel.settimeout(timeout)
        try:
            if request:
                self._channel.sendall(request, socket.MSG_NOSIGNAL)
            return self._channel.recv(2)
        except ConnectionError:
            return b""
        except TimeoutError:
            raise subprocess.TimeoutExpired(self._command.options, timeout or 0) from None

    def read(self, image: str, output: str, timeout: float | None) -> bytes | None:
        first, self._started = not self._started, True
        self._idle = self.reusable = False
        kind = b"T" if "textonly_pdf=1" in self._command.options else b"U"
        reply = self._reply(b"" if first else kind + os.fsencode(image) + b"\0", timeout)
        status = int(reply) if reply else self._process.wait(timeout)
        if status == -signal.SIGINT:  # The user wants no second try.
            raise subprocess.CalledProcessError(status, self._command.options, b"")
        good = status == 0 and (first or bool(reply))
        self._messages.seek(0)
        messages = self._messages.read()
        self._messages.seek(0)
        self._messages.truncate()
        if good:
            for file in Path(self._folder.name).iterdir():
                file.replace(output + file.name.removeprefix(_OUTPUT))
        # What it prints while it loads is due for every page, and looks like a page's own messages.
        # Where the result goes to standard output, OCRmyPDF passes over the rest.
        loaded_quietly = not (first and messages)
        self._idle = bool(reply)
        self.reusable = self._idle and (self._command.to_stdout or (good and loaded_quietly))
        return messages if good else None

    def end(self) -> None:
        if self._idle:
            self._channel.shutdown(socket.SHUT_WR)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_END)
        self._process.kill()
        self._process.wait()
        self._channel.close()
        self._messages.close()
        self._folder.cleanup()


class Residents:
    """The processes that wait for a page. Any thread may take one."""

    def __init__(self) -> None:
        self._waiting: dict[Command, list[_Resident]] = {}

    def read(
        self,
        command: Command,
        image: str,
        output: str,
        environment: Mapping[str, str],
        timeout: float | None,
    ) -> bytes | None:
        """Writes the page's outputs and returns what Tesseract printed, or None after a failure."""
        waiting = self._waiting.setdefault(command, [])
        try:
            resident = waiting.pop()
        except IndexError:
            resident = _Resident(command, image, environment)
        try:
            return resident.read(image, output, timeout)
        finally:
            if resident.reusable:
                waiting.append(resident)
            else:
                resident.end()

    def end(self) -> None:
        for waiting in list(self._waiting.values()):
            while waiting:
                waiting.pop().end()
