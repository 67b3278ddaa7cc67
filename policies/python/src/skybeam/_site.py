"""What a controller knows of its own network."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._panels import Array, Beam, Codebook, Pose, Vector, vector_of
from ._wire import Message, Wire, build


@dataclass(frozen=True, slots=True)
class Drone:
    """A drone's name, and how well and how often it reports its position."""

    name: str
    level_error_m: float
    height_error_m: float
    heading_error_rad: float
    correlation_ps: int
    interval_ps: int
    delay_ps: int
    user: bool
    """It is a terminal on the ground, which is served like a drone."""
    backhaul: bool
    """It is a relay, which its donor serves like a drone. The routes of other stations have a budget of -inf for it."""


@dataclass(frozen=True, slots=True)
class Building:
    """An upright prism. Its rings are outlines and holes, each a list of [x, y]."""

    name: str
    rings: list[list[list[float]]]
    base_m: float
    height_m: float


@dataclass(frozen=True, slots=True)
class MapAccuracy:
    """Whether there is a map, and the standard deviations of each building's shift and of its height."""

    known: bool
    level_error_m: float
    height_error_m: float


@dataclass(frozen=True, slots=True)
class Box:
    """The corners of an upright box."""

    min: Vector
    max: Vector


@dataclass(frozen=True, slots=True)
class Drift:
    """The standard deviations by which a hovering surface strays from its pose, and their correlation time."""

    level_error_m: float
    height_error_m: float
    correlation_ps: int


@dataclass(slots=True)
class Route:
    """A way to serve a drone: from a station directly, or relayed by surfaces.

    The pose, array and codebooks are those of the last panel. The pose and the motion follow it as it moves.
    """

    index: int
    name: str
    station: int
    relayed: bool
    pose: Pose
    array: Array
    codebooks: list[Codebook]
    """By level; each has half the columns and rows of the one before."""
    probe_time_ps: int
    hovers: bool
    """The panel is off its pose: by `drift`, and by a sway whose size and period are not told."""
    drift: Drift
    root: int
    """The station that links it to the network, which differs from `station` where that is a relay."""
    airspace: Box
    """The site's, widened to any relays that its station feeds."""
    velocity: Vector = (0, 0, 0)
    spin: Vector = (0, 0, 0)
    """The panel's rate of turn, as a vector in radians a second."""
    feed: Vector = (0, 0, 0)
    """Where the station or surface is that feeds a relayed route's panel."""
    feed_rate: tuple[float, float] = (0, 0)
    """The direction cosines a second by which the feed moves on the panel."""

    def _move(self, motion: Message) -> None:
        self.pose, self.feed_rate = _pose(motion["pose"]), (motion["feed_rate"][0], motion["feed_rate"][1])
        self.velocity, self.spin, self.feed = (vector_of(motion[key]) for key in ("velocity", "spin", "feed"))

    def carried(self, point: Vector) -> Vector:
        """Return the velocity of a point that moves and turns with the panel."""
        (vx, vy, vz), (sx, sy, sz) = self.velocity, self.spin
        x, y, z = (at - origin for at, origin in zip(point, self.pose.position, strict=True))
        return vx + (sy * z - sz * y), vy + (sz * x - sx * z), vz + (sx * y - sy * x)

    def toward(self, point: Vector, level: int = 0) -> Beam:
        """Return the beam nearest to a point, focused on it."""
        u, v, _ = self.pose.cosines(point)
        return Beam(self.index, self.codebooks[level].nearest(u, v), level, self.pose.bearing(point)[1])

    def around(self, beam: Beam, reach: int = 1) -> list[Beam]:
        """Return a beam and its neighbours, up to so many columns and rows away."""
        indices = self.codebooks[beam.level].around(beam.index, reach)
        return [Beam(self.index, index, beam.level, beam.focus) for index in indices]


class Site:
    """The drones, routes and constants of a run. Its methods ask skybeam, so give them many cases at once."""

    def __init__(self, greeting: Message, wire: Wire) -> None:
        site, self._wire = greeting["site"], wire
        self.seed: int = greeting["seed"]
        """For the policy's own random numbers."""
        self.drones = [build(Drone, drone) for drone in site["drones"]]
        self.routes = [_route(index, route) for index, route in enumerate(site["routes"])]
        self.map = build(MapAccuracy, site["map"])
        """The errors of `buildings`, `blocked` and `clearances`."""
        self.airspace = _box(site["airspace"])
        """Where the drones may fly."""
        self.carrier_hz: float = site["carrier_hz"]
        self.diffraction: bool = site["diffraction"]
        self.period_ps: int = site["period_ps"]
        self.probe_noise_db: float = site["probe_noise_db"]
        self.floor_db: float = site["floor_db"]
        """The weakest probe that is heard."""
        self.usable_db: float = site["usable_db"]
        """The lowest SINR that carries data."""
        self.within_station_ps: int = site["within_station_ps"]
        self.between_stations_ps: int = site["between_stations_ps"]

    def budget(self, route: int, drone: int, position: Vector) -> float:
        """Return the SNR in dB with nothing in the way and ideal pointing; -inf behind the panel."""
        return self.budgets([(route, drone, position)])[0]

    def budgets(self, cases: Iterable[tuple[int, int, Vector]]) -> list[float]:
        """Return the budget of each (route, drone, position)."""
        asked = [{"route": route, "drone": drone, "position": position} for route, drone, position in cases]
        return [-math.inf if snr is None else snr for snr in self._ask({"budgets": asked}, "budgets_db")]

    def blocked(self, lines: Iterable[tuple[Vector, Vector]]) -> list[bool]:
        """Return whether a building stands between each pair of points."""
        return self._ask({"blocked": [{"from": a, "to": b} for a, b in lines]}, "blocked")

    def clearances(self, lines: Iterable[tuple[Vector, Vector]], limit_m: float = 10) -> list[float]:
        """Return the metres, within the limit, by which each line clears the buildings; negative if it is blocked."""
        return self._ask({"clearances": [{"from": a, "to": b, "limit_m": limit_m} for a, b in lines]}, "clearances_m")

    @cached_property
    def buildings(self) -> list[Building]:
        """The city's map."""
        return [build(Building, building) for building in self._ask({"buildings": True}, "buildings")]

    def phases(self, route: int, point: Vector) -> NDArray[np.float64]:
        """Return the radians for each element that focus a relayed route on a point, for `Decision.phases`."""
        surface = self.routes[route]
        wavelength = 299_792_458 / self.carrier_hz
        pose = surface.pose
        elements = pose.position + wavelength * surface.array.offsets() @ np.array([pose.across, pose.up])
        detour = np.zeros(len(elements))
        for end in surface.feed, point:
            detour += np.linalg.norm(elements - end, axis=1) - pose.bearing(end)[1]
        return 2 * np.pi / wavelength * detour

    def _ask(self, question: Message, key: str) -> list[Any]:
        self._wire.send({"ask": question})
        answers: list[Any] = self._wire.receive().get(key, [])
        return answers

    def _follow(self, message: Message) -> None:
        for move in message.get("moved", ()):
            self.routes[move["route"]]._move(move)


def _pose(pose: Message) -> Pose:
    return Pose(*(vector_of(pose[key]) for key in ("position", "normal", "across", "up")))


def _route(index: int, route: Message) -> Route:
    widths = tuple(math.inf if width is None else width for width in route["array"]["beamwidths"])
    made = Route(
        index,
        route["name"],
        route["station"],
        route["relayed"],
        _pose(route["pose"]),
        build(Array, route["array"] | {"beamwidths": widths}),
        [Codebook(c["columns"], c["rows"], tuple(c["first"]), tuple(c["step"])) for c in route["codebooks"]],
        route["probe_time_ps"],
        route["hovers"],
        build(Drift, route["drift"]),
        route["root"],
        _box(route["airspace"]),
    )
    made._move(route)
    return made


def _box(box: Message) -> Box:
    return Box(vector_of(box["min"]), vector_of(box["max"]))
