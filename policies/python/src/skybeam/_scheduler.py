"""Schedulers, which share a station's airtime and power."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._wire import SECOND, VERSION, Message, Wire, build, connect, flat, unbounded


@dataclass(frozen=True, slots=True)
class Cell:
    """What a scheduler knows of its station."""

    station: str
    drones: list[str]
    """The names of all terminals."""
    frame_ps: int
    peak_power: float
    """The most that a grant may have, as a ratio to the station's power. It is 1 on the uplink."""


@dataclass(slots=True)
class Member:
    """A terminal in a demand, with its part of the demand's terminals and rate."""

    drone: int
    terminals: float
    rate_bps: float
    sinr_db: float
    """At a power of 1."""
    queue_bits: float
    """Infinite for a full buffer."""
    urgent_bits: float = 0.0
    """What it needs airtime for by `deadline_ps`, or its next frame or command is late."""
    deadline_ps: int | None = None
    """None if nothing is due."""


@dataclass(slots=True)
class Demand:
    """The claim of the terminals that the station serves at once: one, unless it has several RF chains."""

    members: list[Member]
    terminals: float
    """A backhaul counts for those behind it."""
    rate_bps: float
    """What it would carry with all the airtime, at a power of 1."""
    share: float
    """The most airtime that it can use at that rate; 1 while data is waiting."""
    throughput_bps: float
    """Its mean over the last 100 ms."""


@dataclass(slots=True)
class Round:
    """What a scheduler is asked to share out."""

    now_ps: int
    pool: float
    """The share of the time that probes leave. It bounds the sum of the shares, and that of shares times powers."""
    demands: list[Demand]

    @property
    def now(self) -> float:
        """The simulated time in seconds."""
        return self.now_ps / SECOND


@dataclass(slots=True)
class Grants:
    """A scheduler's answer."""

    shares: ArrayLike
    """Of the station's time, one for each demand."""
    powers: ArrayLike | None = None
    """Ratios to the station's power, one for each demand; all 1 if omitted."""
    hold_s: float = 0
    """The scheduler isn't asked again for so long, unless a queue fills or empties or a link comes or goes."""


class Scheduler:
    """Override `schedule`, and end the script with `Mine().serve()`. Each station starts the script for itself."""

    seed: int
    """For the scheduler's own random numbers. Set before `start`, as is the cell."""
    cell: Cell
    _wire: Wire

    def start(self) -> None:
        """Prepare for a run."""

    def schedule(self, seen: Round) -> Grants:
        """Share out the airtime and the power."""
        raise NotImplementedError(f"{type(self).__name__} must override schedule")

    def close(self) -> None:
        """Finish a run."""

    def rates(self, cases: Iterable[tuple[int, float]]) -> list[float]:
        """Return what the rate of each (demand, power) would be. It asks skybeam, so give it many cases at once."""
        self._wire.send({"ask": {"rates": [{"demand": demand, "power": power} for demand, power in cases]}})
        return [float(rate) for rate in self._wire.receive().get("rates_bps", [])]

    def serve(self) -> None:
        """Be a scheduler of the skybeam that started this program, until its run ends."""
        self._wire, greeting = connect("scheduler")
        self.seed, self.cell = greeting["seed"], build(Cell, greeting["cell"])
        self.start()
        self._wire.send({"protocol": VERSION})
        while (message := self._wire.poll()) is not None:
            seen = Round(message["now_ps"], float(message["pool"]), [_demand(d) for d in message["demands"]])
            self._wire.send(_answer_of(self.schedule(seen)))
        self.close()


def _demand(d: Message) -> Demand:
    members = [
        Member(
            m["drone"],
            float(m["terminals"]),
            float(m["rate_bps"]),
            float(m["sinr_db"]),
            unbounded(m["queue_bits"]),
            float(m.get("urgent_bits", 0)),
            m.get("deadline_ps"),
        )
        for m in d["members"]
    ]
    return Demand(members, float(d["terminals"]), float(d["rate_bps"]), float(d["share"]), float(d["throughput_bps"]))


def _answer_of(grants: Grants) -> Message:
    if not isinstance(grants, Grants):
        raise TypeError(f"a scheduler returns skybeam.Grants, not {type(grants).__name__}")
    shares = flat(grants.shares)
    powers = np.ones(len(shares)) if grants.powers is None else flat(grants.powers)
    if len(powers) != len(shares):
        raise ValueError(f"{len(shares)} shares need as many powers, not {len(powers)}")
    pairs = zip(shares.tolist(), powers.tolist(), strict=True)
    return {"grants": [{"share": share, "power": power} for share, power in pairs], "hold_s": grants.hold_s}
