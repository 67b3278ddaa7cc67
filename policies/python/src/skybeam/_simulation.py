"""Runs that the caller steps through, with the truth for rewards."""

import contextlib
import warnings
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._link import Decision, Observation, answer_of, observations_in
from ._process import Path, Process, Setting, SkybeamError, scenario_flags
from ._site import Site
from ._wire import SECOND, VERSION, Message, Wire, check_version


@dataclass(frozen=True, slots=True)
class Truth:
    """Each drone's totals since the episode began. No policy sees these, so keep them to rewards.

    They are in the order of `site.drones`. Leave its backhauls out of a sum, which would count their bits twice.
    """

    now_ps: int
    delivered_bits: NDArray[np.float64]
    dropped_bits: NDArray[np.float64]
    outage_s: NDArray[np.float64]
    handoff_outage_s: NDArray[np.float64]
    metrics: dict[str, float | None] | None
    """Those of `run`, once the episode is over."""


class Simulation:
    """A scenario in which the caller is the link policy. One skybeam process serves all its episodes."""

    site: Site
    """Of the present episode."""

    def __init__(
        self,
        scenario: Path = "downtown",
        *,
        set: Mapping[str, Setting] | None = None,
        define: Mapping[str, str] | None = None,
        binary: Path | None = None,
    ) -> None:
        self._binary, self._arguments = binary, ["episodes", *scenario_flags(set, define), "--", scenario]
        self._process: Process | None = None
        self._flying = False

    def reset(self, seed: int) -> list[Observation]:
        """Start the world of `run --seed`, and return the first observations."""
        if self._process is not None and self._wire.awaiting:  # Ctrl-C cut a question short
            self.close()
        if self._process is None:
            self._process = Process(self._binary, self._arguments, deaf_to_terminal=True)
            self._wire: Wire = Wire(self._process.output, self._process.input)
            self._stop = weakref.finalize(self, self._process.kill)
        with self._talking() as wire:
            wire.write(f"reset {seed:d}")
            greeting = wire.receive()
            check_version(greeting)
            self.site = Site(greeting, wire)
        return self._answer({"protocol": VERSION})

    def step(self, decisions: Sequence[Decision | None]) -> list[Observation]:
        """Answer the last observations, and return the next. There are none once the episode is over."""
        if not self._flying:
            raise SkybeamError("no episode is under way; call reset")
        return self._answer(answer_of(decisions))

    def truth(self) -> Truth:
        """Return how the drones have really fared. Bits may be booked up to a frame late."""
        with self._talking() as wire:
            wire.write("truth")
            told = wire.receive()
        metrics = told["outcome"]["metrics"] if "outcome" in told else None
        for caveat in told.get("caveats", ()):
            warnings.warn(caveat, stacklevel=2)
        keys = "delivered_bits", "dropped_bits", "outage_ps", "handoff_outage_ps"
        delivered, dropped, outage, handoff = np.array([[d[key] for d in told["drones"]] for key in keys], dtype=float)
        return Truth(told["now_ps"], delivered, dropped, outage / SECOND, handoff / SECOND, metrics)

    def close(self) -> None:
        """End the process. A later `reset` starts another."""
        if self._process is not None:
            self._process, self._flying = None, False
            self._stop()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answer(self, message: Message) -> list[Observation]:
        with self._talking() as wire:
            wire.send(message)
            observations = observations_in(wire.receive(), self.site)
        self._flying = bool(observations)
        return observations

    @contextlib.contextmanager
    def _talking(self) -> Iterator[Wire]:
        """Guard an exchange. One that is cut short leaves the two ends out of step, so the process is ended."""
        if self._process is None:
            raise SkybeamError("no episode is under way; call reset")
        try:
            yield self._wire
        except BaseException as error:
            process = self._process
            try:
                if isinstance(error, EOFError | BrokenPipeError):
                    process.check()
            finally:
                self.close()
            raise
