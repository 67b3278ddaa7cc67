"""Lines of JSON to and from skybeam; see docs/protocol.md."""

import io
import json
import math
import os
import sys
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

VERSION = 1
SECOND = 10**12
"""A second, in the picoseconds that all whole-number times count."""

Message = dict[str, Any]
Record = TypeVar("Record")


def build(kind: type[Record], message: Message) -> Record:
    """Make a dataclass of a message, which a later skybeam may have added fields to."""
    return kind(**{name: message[name] for name in kind.__annotations__})


def unbounded(number: float | None, infinity: float = math.inf) -> float:
    """Read a number for which null stands for an infinity."""
    return infinity if number is None else float(number)


def _plain(value: Any) -> Any:
    """Turn an array, tensor or scalar of numpy or PyTorch into lists and numbers."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"skybeam takes numbers, lists and arrays, not {type(value).__name__}")
    return value.tolist()


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False, default=_plain).encode


class Wire:
    """One end of a conversation."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer
        self.awaiting = False
        """A line has been sent, and the reply not read."""

    def write(self, line: str) -> None:
        self.awaiting = True
        self._writer.write(line.encode() + b"\n")
        self._writer.flush()

    def send(self, message: Message) -> None:
        self.write(_encode(message))

    def receive(self) -> Message:
        """Return the next message, or raise EOFError."""
        line = self._reader.readline()
        if not line.endswith(b"\n"):
            raise EOFError("skybeam has ended")
        self.awaiting = False
        message: Message = json.loads(line.decode())
        return message

    def poll(self) -> Message | None:
        """Return the next message, or None at the end of the run."""
        try:
            return self.receive()
        except EOFError:
            return None


def connect(slot: str) -> tuple[Wire, Message]:
    """Take standard input and output for the protocol, and return the greeting.

    The descriptors themselves are moved, so that what C code or a child process prints goes to standard error too.
    """
    if os.isatty(0):
        sys.exit(f"skybeam starts this program, as in: skybeam run --{slot} 'exec:command=python3 {sys.argv[0]}'")
    wire = Wire(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    wire.write("")  # ends a line that an earlier print left open
    greeting = wire.receive()
    check_version(greeting)
    if greeting["slot"] != slot:
        sys.exit(f"{sys.argv[0]} was given to --{greeting['slot']}; give it to --{slot}")
    return wire, greeting


def check_version(greeting: Message) -> None:
    if greeting["protocol"] != VERSION:
        raise RuntimeError(
            f"skybeam speaks protocol {greeting['protocol']}, and this package {VERSION}; install both from one clone"
        )


def flat(values: ArrayLike) -> NDArray[Any]:
    """Return an array's entries row by row. It may be a tensor on any device, with or without a gradient."""
    if not isinstance(values, np.ndarray) and hasattr(values, "tolist"):
        values = values.tolist()
    return np.ravel(values)
