"""What sets one pursuing policy apart."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from .._link import Observation
from .._panels import Beam, Vector, vector_of
from .._wire import SECOND
from .fit import Estimate, Fit
from .grid import NEIGHBOUR_SPACING, PROJECT_OPERATIONS, Grid, Spread, outer

if TYPE_CHECKING:
    from .pursuer import Pursuer

VELOCITY_MEMORY = SECOND // 5


class Guide(ABC):
    """Guides one drone. Write `survey` and `choose`; the rest expects, probes and aims as `track` does.

    A guide adds what its own work costs to `pursuer.operations`.
    """

    def __init__(self, pursuer: Pursuer) -> None:
        self.pursuer = pursuer
        self.reported: Vector = (0.0, 0.0, 0.0)
        self.velocity: Vector = (0.0, 0.0, 0.0)
        self.reported_at, self.reports = -1, 0

    @abstractmethod
    def survey(self) -> None:
        """Set each contact's `wanted`, at the start of a period and when the serving beam is lost."""

    @abstractmethod
    def choose(self, serving: int) -> int:
        """Return the locked route to serve the drone on, while the serving one is locked too."""

    def observe(self, seen: Observation) -> None:
        """Take in a report, which may be the same as the last."""
        if seen.reported_at_ps == self.reported_at:
            return
        self.reports += 1
        if self.reports > 1:
            span = seen.reported_at_ps - self.reported_at
            per_second, weight = 1 / (span / SECOND), max(span / (span + VELOCITY_MEMORY), 1 / (self.reports - 1))
            axes = zip(self.velocity, seen.position, self.reported, strict=True)
            self.velocity = vector_of([v + weight * (per_second * (new - old) - v) for v, new, old in axes])
            self.pursuer.operations += 20
        self.reported, self.reported_at = seen.position, seen.reported_at_ps

    def position(self, ahead_s: float = 0) -> Vector:
        """Return where the drone is thought to be now, or later."""
        age, at, velocity = (self.pursuer.now - self.reported_at) / SECOND + ahead_s, self.reported, self.velocity
        return at[0] + age * velocity[0], at[1] + age * velocity[1], at[2] + age * velocity[2]

    def locate(self, g: Grid) -> Estimate:
        """Return where a route's beam is expected now, for a search."""
        p = self.pursuer
        p.operations += PROJECT_OPERATIONS
        seen, drone = g.project(self.position()), p.site.drones[p.drone]
        turn_speed = 4
        stale = turn_speed * ((drone.interval_ps + drone.delay_ps) / SECOND)
        level, height, spread = drone.level_error_m, drone.height_error_m, Spread()
        for deviation in (level, 0, 0), (0, level, 0), (0, 0, height), (stale, 0, 0), (0, stale, 0):
            spread = spread.plus(outer(seen.shift(deviation), 1))
        relative = vector_of([own - c for own, c in zip(self.velocity, g.route.carried(self.position()), strict=True)])
        return Estimate(p.now, seen.spot, seen.shift(relative), spread, seen.distance)

    def expect(self, g: Grid) -> Estimate:
        """Return the same for a route that is locked."""
        focus = math.dist(self.position(), g.route.pose.position)
        return self.pursuer.contacts[g.index].tracker._replace(focus=focus)

    def probes(self, g: Grid, expected: Estimate) -> list[Beam]:
        """Return the beams to probe on a locked route."""
        stride = g.stride(NEIGHBOUR_SPACING)
        centre = expected.spot_at(self.pursuer.now + 3 * self.pursuer.pace(g))
        offsets = -stride.real, stride.real, 0, -stride.imag * 1j, stride.imag * 1j
        return [beam for offset in offsets if (beam := g.beam(centre + offset, expected.focus))]

    def aim(self, g: Grid) -> tuple[complex, float]:
        """Return the spot to serve a locked route's drone on, and its focus."""
        expected = self.expect(g)
        return expected.spot_at(self.pursuer.midway(g, expected)), expected.focus

    def shadowed(self, g: Grid) -> bool:
        """Say whether a building may be cutting a route now."""
        return False

    def correct(self, g: Grid, fit: Fit) -> None:  # noqa: B027
        """Take in the fit of a main lobe."""

    def turned(self, within: int) -> None:  # noqa: B027
        """Hear that the drone may have turned within some time."""

    def review(self) -> None:  # noqa: B027
        """Mark contacts as `doubted`, once a period's first probes are in."""
