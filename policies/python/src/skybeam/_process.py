"""Starting the skybeam program."""

import contextlib
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from typing import IO, Any, cast

Path = str | os.PathLike[str]
Setting = str | int | float | bool | None | Sequence[Any] | Mapping[str, Any]


class SkybeamError(RuntimeError):
    """The skybeam program failed, or can't be found. The message is what it last printed."""


class InputError(SkybeamError, ValueError):
    """The skybeam program refused a scenario, an option or a file."""


def program(
    script: Path,
    *arguments: Path | float,
    timeout: str | None = None,
    startup: str | None = None,
    inputs: Sequence[Path] | None = None,
) -> str:
    """Return the policy that runs a script under this Python, for use wherever a policy is named.

    `inputs` lists the files and folders that the script reads, or is empty for none.
    A batch reuses the runs of a script only if they are listed.
    """
    command = shlex.join([sys.executable, os.path.abspath(script), *map(str, arguments)])
    options = [f",{key}={value}" for key, value in (("timeout", timeout), ("startup", startup)) if value is not None]
    if inputs is not None:
        options.append(",inputs=" + _encode([os.path.abspath(path) for path in inputs]))
    return "exec:command=" + _encode(command) + "".join(options)


def find_binary(binary: Path | None) -> str:
    wanted = os.fspath(binary or os.environ.get("SKYBEAM") or "skybeam")
    found = shutil.which(os.path.expanduser(wanted))
    if found is None:
        raise SkybeamError(
            f"there is no program {wanted!r}; build it with 'go build' in the clone, then put it on PATH, "
            "or give its path in the variable SKYBEAM or as binary="
        )
    return os.path.abspath(found)


def scenario_flags(settings: Mapping[str, Setting] | None, define: Mapping[str, str] | None) -> list[str]:
    flags = [f"--define={name}={policy}" for name, policy in (define or {}).items()]
    for key, value in (settings or {}).items():
        text = os.fspath(value) if isinstance(value, str | os.PathLike) else _encode(value)
        flags.append(f"--set={key}={text}")
    return flags


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode  # YAML has no surrogate pairs


class Process:
    """A running skybeam. Its standard error goes to sys.stderr, which a notebook shows."""

    def __init__(self, binary: Path | None, arguments: Sequence[Path], *, deaf_to_terminal: bool = False) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            [find_binary(binary), "--quiet", *arguments],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=deaf_to_terminal,
        )
        self.input, self.output = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        self._owner = os.getpid()
        self._last_lines: deque[str] = deque(maxlen=60)
        self._relay = threading.Thread(target=self._pass_on, daemon=True)
        self._relay.start()

    def _pass_on(self) -> None:
        with cast(IO[bytes], self._child.stderr) as errors:
            for line in errors:
                self._last_lines.append(line.decode(errors="replace"))
                sys.stderr.write(self._last_lines[-1])

    def fill(self, buffer: bytearray) -> bytearray:
        """Read as much output as a buffer holds, or raise EOFError."""
        if buffer and cast(io.BufferedReader, self.output).readinto(buffer) < len(buffer):
            raise EOFError("skybeam has ended")
        return buffer

    def kill(self) -> None:
        """End it at once, unless it is a forked parent's. It might never see its input end, which forks hold open."""
        if os.getpid() == self._owner:
            self._child.kill()
            self.close(5)

    def check(self) -> None:
        """Wait for it to end, and raise its error if it has one."""
        status = self._child.wait()
        self.close()
        if status != 0:
            message = "".join(self._last_lines).strip() or f"skybeam ended with status {status}"
            raise (InputError if status == 2 else SkybeamError)(message)

    def close(self, patience: float = 0) -> None:
        """End its input, then after some seconds ask it to stop, and at last make it."""
        with contextlib.suppress(OSError):
            self.input.close()
        for seconds, end in (patience, self._child.terminate), (5, self._child.kill):
            try:
                self._child.wait(seconds)
            except subprocess.TimeoutExpired:
                end()
        self._child.wait()
        self.output.close()
        self._relay.join(1)  # a policy's daemon may hold the pipe for ever


def call(*arguments: Path | float, binary: Path | None = None) -> Any:
    """Run any skybeam command, and return what it prints under --json."""
    process = Process(binary, ["--json", *map(str, arguments)])
    try:
        printed = process.output.read()
        process.check()
    finally:
        process.close()
    return json.loads(printed)
