"""Trajectory policies, which fly the stations, surfaces and drones whose mobility is controlled."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from ._panels import Vector, vector_of
from ._site import Box, Site
from ._wire import SECOND, VERSION, Message, Wire, build, connect, flat, unbounded


@dataclass(frozen=True, slots=True)
class Flier:
    """A node whose flight is commanded. The limits of its airframe are in metres, radians and seconds."""

    name: str
    kind: str
    """station, surface or drone."""
    drone: int
    """Its index into `site.drones` if it is a drone or a station with a backhaul, and otherwise -1."""
    routes: list[int]
    """Those that start at it or pass it."""
    box: Box
    aims: bool
    """Its gimbal follows other nodes by itself, unless a manoeuvre gives a facing."""
    tilts: bool
    """Its panel is on the body, so that a change of acceleration turns its beams."""
    cruise: float
    max_speed: float
    climb: float
    descent: float
    acceleration: float
    jerk: float
    turn_rate: float
    battery_j: float
    """At the start; infinite if it has no limit."""


class Placement(NamedTuple):
    """Where a forecast supposes a flier to be. Without a facing, it faces as it would without a command."""

    flier: int
    position: ArrayLike
    facing: ArrayLike | None = None


@dataclass(frozen=True, slots=True)
class Prospect:
    """The forecast of one link."""

    snr_db: float
    """With nothing in the way and ideal pointing; -inf behind a panel."""
    efficiency: float
    """The b/s/Hz that this SNR carries."""
    clearance_m: float
    """The least by which a hop clears the map's buildings, within 10 m either way; negative if it is blocked."""
    nodes: list[Vector]
    """The positions of the route's station and surfaces, in order."""


class FlightSite(Site):
    """A site with its fliers."""

    def __init__(self, greeting: Message, wire: Wire) -> None:
        super().__init__(greeting, wire)
        self.fliers = [_flier(flier) for flier in greeting["fliers"]]
        self.flight_period_ps: int = greeting["flight_period_ps"]
        """The time between two calls of `steer`."""
        self.backhauls: list[int] = greeting["backhauls"]
        """Each station's backhaul as an index into `drones`, or -1 if it is no relay."""
        self.beamwidths_rad: list[float] = greeting["beamwidths_rad"]
        """Of the beam that each drone points by its navigation; pi if it doesn't."""

    def forecasts(
        self, layouts: Iterable[Iterable[Placement]], links: Iterable[tuple[int, int, Vector]]
    ) -> list[list[Prospect]]:
        """Return, for each layout of the fliers, the prospect of each (route, drone, position).

        A flier stays where it was placed until it is placed again, or until the next call of `steer`.
        """
        cases = [{"route": route, "drone": drone, "position": position} for route, drone, position in links]
        asked = [{"place": [_vectors(Placement(*p)._asdict()) for p in layout], "links": cases} for layout in layouts]
        return [[_prospect(p) for p in layout] for layout in self._ask({"forecasts": asked}, "forecasts")]

    def powers(self, flier: int, velocities: Iterable[ArrayLike]) -> list[float]:
        """Return the watts of steady flight at each velocity over the ground, in the mean wind."""
        return self._ask({"powers": [{"flier": flier, "velocity": flat(v)} for v in velocities]}, "powers_w")

    def efficiencies(self, snrs_db: Iterable[float]) -> list[float]:
        """Return the b/s/Hz that each SNR carries."""
        return self._ask({"efficiencies": [max(snr, -1e3) for snr in snrs_db]}, "efficiencies")


@dataclass(slots=True)
class FlierState:
    """What a flier's autopilot reports of itself."""

    position: Vector
    velocity: Vector
    facing: Vector
    """Its panel's normal; zero for a drone."""
    battery_j: float
    """Infinite if it has no limit, and 0 once it has left service."""


@dataclass(slots=True)
class DroneState:
    """What is known of a drone or user, and of its link."""

    position: Vector
    """Where it believed itself to be at `reported_at_ps`."""
    reported_at_ps: int
    attached: bool
    route: int
    """The serving one; stale unless `attached`."""
    snr_db: float
    """That of its serving beam as it measures it, with a probe's noise; -inf below the detection floor."""
    queue_bits: float
    """Infinite for a full buffer."""
    share: float
    """Of its station's airtime."""


@dataclass(slots=True)
class Situation:
    """What the controller knows when it steers, in the order of `site.fliers` and `site.drones`."""

    now_ps: int
    fliers: list[FlierState]
    drones: list[DroneState]

    @property
    def now(self) -> float:
        """The simulated time in seconds."""
        return self.now_ps / SECOND


@dataclass(slots=True)
class Manoeuvre:
    """A command to one flier, which holds until the next. Without a velocity it stops and hovers."""

    velocity: ArrayLike | None = None
    """Over the ground. The autopilot comes as near to it as the airframe allows."""
    facing: ArrayLike | None = None
    """The direction to which it turns its panel's normal. A drone takes none."""


@dataclass(slots=True)
class Steering:
    """A trajectory policy's answer. It lands after its operations, at the controller's speed, and its latency."""

    manoeuvres: Sequence[Manoeuvre]
    """One for each flier, in order."""
    operations: float = 0
    latency_s: float = 0


class TrajectoryPolicy:
    """Override `steer`, and end the script with `Mine().serve()`."""

    site: FlightSite
    """Set before `start`."""

    def start(self) -> None:
        """Prepare for a run."""

    def steer(self, seen: Situation) -> Steering:
        """Command every flier."""
        raise NotImplementedError(f"{type(self).__name__} must override steer")

    def close(self) -> None:
        """Finish a run."""

    def serve(self) -> None:
        """Be the trajectory policy of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("trajectory")
        self.site = FlightSite(greeting, wire)
        self.start()
        wire.send({"protocol": VERSION})
        while (message := wire.poll()) is not None:
            self.site._follow(message)
            wire.send(_answer_of(self.steer(_situation(message))))
        self.close()


def _flier(flier: Message) -> Flier:
    box = Box(vector_of(flier["box"]["min"]), vector_of(flier["box"]["max"]))
    return build(Flier, flier | {"box": box, "battery_j": unbounded(flier["battery_j"])})


def _prospect(p: Message) -> Prospect:
    nodes = [vector_of(node) for node in p["nodes"]]
    return Prospect(unbounded(p["snr_db"], -math.inf), float(p["efficiency"]), float(p["clearance_m"]), nodes)


def _situation(message: Message) -> Situation:
    fliers = [
        FlierState(
            vector_of(f["position"]), vector_of(f["velocity"]), vector_of(f["facing"]), unbounded(f["battery_j"])
        )
        for f in message["fliers"]
    ]
    drones = [
        DroneState(
            vector_of(d["position"]),
            d["reported_at_ps"],
            d["attached"],
            d["route"],
            unbounded(d["snr_db"], -math.inf),
            unbounded(d["queue_bits"]),
            float(d["share"]),
        )
        for d in message["drones"]
    ]
    return Situation(message["now_ps"], fliers, drones)


def _vectors(fields: Message) -> Message:
    """Leave out what isn't given, and flatten the vectors."""
    return {key: value if key == "flier" else flat(value) for key, value in fields.items() if value is not None}


def _answer_of(steering: Steering) -> Message:
    if not isinstance(steering, Steering) or not all(isinstance(m, Manoeuvre) for m in steering.manoeuvres):
        raise TypeError("a trajectory policy returns a skybeam.Steering with a list of skybeam.Manoeuvre")
    manoeuvres = [_vectors({"velocity": m.velocity, "facing": m.facing}) for m in steering.manoeuvres]
    return {"manoeuvres": manoeuvres, "operations": steering.operations, "latency_s": steering.latency_s}
