"""Precoders, which set the phases of a transmitting surface."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._wire import VERSION, Block, Message, Wire, build, connect, flat

OFF = -1
"""In place of a phase index, switches an element off."""


@dataclass(frozen=True, slots=True)
class FrontEnd:
    """A surface of `chains` sub-surfaces of consecutive elements, each element with 2**bits phases."""

    elements: int
    chains: int
    bits: int

    def quantise(self, radians: ArrayLike) -> NDArray[np.int64]:
        """Return the nearest phase indices. Index i stands for exp(2j * pi * i / 2**bits)."""
        levels = 1 << self.bits
        return np.round(flat(radians) * (levels / (2 * np.pi))).astype(np.int64) % levels


@dataclass(slots=True)
class Sounding:
    """An estimated channel."""

    at_ps: int
    station: int
    """Index into `Precoder.front_ends`."""
    front_end: FrontEnd
    channel: NDArray[np.complex128]
    """Subcarriers x users x elements, with the feed included. There may be fewer users than chains."""
    snr: float
    """Total power over noise, as a ratio, in the channel's scale."""

    def effective(self, phases: ArrayLike) -> NDArray[np.complex128]:
        """Return the channel from the chains under some phase indices: subcarriers x users x chains."""
        indices = flat(phases)
        factors = np.where(indices == OFF, 0, np.exp(2j * np.pi * indices / (1 << self.front_end.bits)))
        parts = (self.channel * factors).reshape(*self.channel.shape[:2], self.front_end.chains, -1)
        return np.asarray(parts.sum(axis=-1))


@dataclass(slots=True)
class Pattern:
    """A precoder's answer. It lands after its operations, at the controller's speed, and its latency."""

    phases: ArrayLike
    """An index for each element."""
    digital: ArrayLike | None = None
    """Chains x users, in place of the station's own precoder. It is scaled down if its squared norm is over 1."""
    operations: float = 0
    latency_s: float = 0


class Precoder:
    """Override `precode`, or `precode_all` to take a batch, and end the script with `Mine().serve()`."""

    seed: int
    """For the policy's own random numbers. Set before `start`, as are the front ends."""
    front_ends: list[FrontEnd]

    def start(self) -> None:
        """Prepare for a run."""

    def precode(self, sounding: Sounding) -> Pattern:
        """Answer one sounding."""
        raise NotImplementedError(f"{type(self).__name__} must override precode or precode_all")

    def precode_all(self, soundings: list[Sounding]) -> Sequence[Pattern]:
        """Answer all soundings that end at one instant, in order."""
        return [self.precode(sounding) for sounding in soundings]

    def close(self) -> None:
        """Finish a run."""

    def serve(self) -> None:
        """Be the precoder of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("precoder")
        self.seed, self.front_ends = greeting["seed"], [build(FrontEnd, f) for f in greeting["front_ends"]]
        self.start()
        wire.send({"protocol": VERSION, "binary": True})
        while (message := wire.poll()) is not None:
            soundings = [_sounding(wire, s, self.front_ends[s["front_end"]]) for s in message["soundings"]]
            shapes = [(s.front_end.chains, s.channel.shape[1]) for s in soundings]
            patterns = zip(self.precode_all(soundings), shapes, strict=True)
            wire.send({"patterns": [_fields_of(pattern, shape) for pattern, shape in patterns]})
        self.close()


def _sounding(wire: Wire, message: Message, front_end: FrontEnd) -> Sounding:
    channel = wire.array(message["channel"]["real"]) + 1j * wire.array(message["channel"]["imag"])
    channel = channel.reshape(-1, message["users"], front_end.elements)
    return Sounding(message["at_ps"], message["front_end"], front_end, channel, message["snr"])


def _fields_of(pattern: Pattern, shape: tuple[int, int]) -> Message:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"a precoder returns a skybeam.Pattern, not {type(pattern).__name__}")
    phases = flat(pattern.phases)
    if np.iscomplexobj(phases) or not np.all(np.isfinite(phases)) or np.any(phases != phases.astype(np.int32)):
        raise ValueError("a pattern's phases are whole indices; FrontEnd.quantise makes them of radians")
    fields: Message = {"phases": Block(phases, "int32")}
    if pattern.digital is not None:
        if np.shape(pattern.digital) != shape:
            raise ValueError(f"the digital matrix must be chains x users, {shape}, not {np.shape(pattern.digital)}")
        entries = flat(pattern.digital).astype(np.complex128)
        fields["digital"] = {"real": Block(entries.real, "float64"), "imag": Block(entries.imag, "float64")}
    return fields | {"operations": pattern.operations, "latency_s": pattern.latency_s}
