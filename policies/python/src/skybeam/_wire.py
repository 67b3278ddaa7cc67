"""Lines of JSON, and the bytes of long arrays, to and from skybeam; see docs/protocol.md."""

import contextlib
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


class Block:
    """In a message, an array that is sent as bytes. `kind` is float64, float32 or int32."""

    def __init__(self, values: NDArray[Any], kind: str) -> None:
        if values.dtype.kind not in "buif":
            raise TypeError(f"skybeam takes real numbers here, not {values.dtype}")
        self.kind, self.values = kind, np.ascontiguousarray(values, _TYPES[kind])


_TYPES = {"float64": "<f8", "float32": "<f4", "int32": "<i4"}
_BYTES_LINE = b'{"bytes":'


class Wire:
    """One end of a conversation."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer
        self.awaiting = False
        """A line has been sent, and the reply not read."""
        self._sent, self._received = bytearray(), bytearray()
        self._encode = json.JSONEncoder(
            separators=(",", ":"), allow_nan=False, check_circular=False, default=self._attach
        ).encode

    def write(self, line: str) -> None:
        self.awaiting = True
        self._writer.write(line.encode() + b"\n")
        self._writer.flush()

    def send(self, message: Message) -> None:
        self._sent = bytearray()
        line = self._encode(message)
        if self._sent:
            self.awaiting = True
            self._writer.write(b"%b%d}\n" % (_BYTES_LINE, len(self._sent)))
            self._writer.write(self._sent)
        self.write(line)

    def _attach(self, value: Any) -> Any:
        if not isinstance(value, Block):
            return _plain(value)
        offset = len(self._sent)
        self._sent += value.values.data
        return {"type": value.kind, "offset": offset, "count": value.values.size}

    def receive(self) -> Message:
        """Return the next message, or raise EOFError."""
        line = self._reader.readline()
        if line.startswith(_BYTES_LINE) and line.endswith(b"\n"):
            self._received = bytearray(self._reader.read(json.loads(line)["bytes"]))
            line = self._reader.readline()
        if not line.endswith(b"\n"):
            raise EOFError("skybeam has ended")
        self.awaiting = False
        message: Message = json.loads(line.decode())
        return message

    def array(self, block: Message) -> NDArray[Any]:
        """Return the array that a block of the last message stands for. It may be kept and changed."""
        return np.frombuffer(self._received, _TYPES[block["type"]], block["count"], block["offset"])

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


def as_array(values: Any) -> NDArray[Any]:
    """Return a numpy array of a list, or of a tensor on any device, with or without a gradient."""
    if isinstance(values, np.ndarray):
        return values
    if hasattr(values, "detach"):
        with contextlib.suppress(TypeError, RuntimeError):  # numpy lacks some of PyTorch's types
            return np.asarray(values.detach().cpu().numpy())
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values)


def flat(values: ArrayLike) -> NDArray[Any]:
    """Return the entries of `as_array`, row by row."""
    return np.ravel(as_array(values))
