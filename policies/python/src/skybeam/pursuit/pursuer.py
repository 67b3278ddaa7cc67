"""One drone's beams."""

from collections.abc import Callable

from .._link import Decision, LinkPolicy, Observation
from .._panels import Beam, Vector
from .._site import Site
from .._wire import SECOND
from . import seeking, tracking
from .contact import WEAKNESS, Contact
from .fit import Estimate, Fit
from .grid import Grid, picoseconds
from .guide import Guide

BUDGET_OPERATIONS = 60


class Pursuer:
    """Keeps one drone's beams, as its guide directs."""

    def __init__(self, site: Site, grids: list[Grid], drone: int, new_guide: Callable[["Pursuer"], Guide]) -> None:
        self.site, self.grids, self.drone = site, grids, drone
        self.contacts = [Contact() for _ in grids]
        self.now, self.period_at, self.period, self.share, self.operations = 0, 0, site.period_ps, 1.0, 0.0
        self.serving: int | None = None
        self.use: Beam | None = None
        self.probes: list[Beam] = []
        self.searching: int | None = None
        self.asked_at, self.rounds, self.rest = -1, 0, [0, 0]
        self._budgets: list[float] = []
        self._budgets_of: tuple[int, Vector] | None = None
        self.guide = new_guide(self)

    def held(self) -> Contact | None:
        """Return the serving route's contact, if its beam is locked."""
        return self.contacts[self.serving] if self.serving is not None and self.contacts[self.serving].locked else None

    def budget(self, route: int) -> float:
        """Return a route's SNR in the clear, where the guide thinks the drone is."""
        self.operations += BUDGET_OPERATIONS
        position = self.guide.position()
        if self._budgets_of != (self.now, position):  # one question serves all routes
            self._budgets_of = self.now, position
            self._budgets = self.site.budgets((g.index, self.drone, position) for g in self.grids)
        return self._budgets[route]

    def pace(self, g: Grid) -> int:
        """Return the time from one of the drone's probes on a route to the next."""
        return int(g.route.probe_time_ps / (self.share / 2))

    def burst(self, g: Grid) -> int:
        """Return how many probes to order at once."""
        ask_every = SECOND // 500
        return max(1, ask_every // max(1, self.pace(g)))

    def midway(self, g: Grid, expected: Estimate) -> int:
        """Return the time to aim a beam at: half a period on, unless the drone would by then be out of it."""
        longest_lead = 0.6
        half = self.period / SECOND / 2
        return self.now + picoseconds(half * (longest_lead / max(longest_lead, half * g.beamwidths(expected.rate))))

    def decide(self, seen: Observation) -> Decision:
        self.now, self.share, self.operations, self.use = seen.now_ps, seen.share, 0, None
        self.serving = seen.serving.route if seen.attached else None
        self.guide.observe(seen)
        if not seen.probed:
            self._time_period()
            tracking.start_period(self)
        elif self.searching is None:
            tracking.digest_tracking(self, seen)
            tracking.end_round(self)
        else:
            found = seeking.digest_search(self, self.grids[self.searching], seen)
            self.serve()
            self.probes, self.searching, self.asked_at = [], None, -1
            if found or self.now - self.period_at >= self.period:
                tracking.start_period(self)
        if not self.probes:
            seeking.search(self)
        return Decision(use=self.use, probes=self.probes, operations=self.operations)

    def _time_period(self) -> None:
        if self.asked_at >= 0:
            self.period = self.now - self.asked_at
        self.asked_at = self.now

    def serve(self) -> None:
        """Pick the route and its beam."""
        if self.serving is not None and self.held():
            route = self.guide.choose(self.serving)
        elif locked := [route for route, c in enumerate(self.contacts) if c.locked]:
            route = max(locked, key=lambda route: self.contacts[route].snr)
        else:
            return
        g = self.grids[route]
        spot, focus = self.guide.aim(g)
        if beam := g.beam(spot + g.astray(self.period // 2), focus):
            self.use, self.serving = beam, route

    def set_locked(self, g: Grid, locked: bool) -> None:
        c = self.contacts[g.index]
        lost, c.locked = c.locked and not locked, locked
        if lost and g.index == self.serving:
            self.rest = [0, 0]
            self.guide.survey()

    def is_weak(self, route: int, snr: float) -> bool:
        return snr < self.budget(route) - WEAKNESS

    def correct(self, g: Grid, found: Estimate) -> None:
        """Tell the guide where a beam has been found."""
        c, nominal = self.contacts[g.index], self.guide.locate(g).spot_at(found.at)
        information, offset = found.spread.inverse(), found.spot - nominal
        c.fit = Fit(found.at, nominal, information, information.times(offset), offset, c.snr)
        self.guide.correct(g, c.fit)


class Pursuit(LinkPolicy):
    """The link policy of one pursuer for each drone, each with a guide of its own."""

    def __init__(self, new_guide: Callable[[Pursuer], Guide]) -> None:
        self._new_guide = new_guide

    def start(self) -> None:
        grids = [Grid(route) for route in self.site.routes]
        self.pursuers = [Pursuer(self.site, grids, drone, self._new_guide) for drone in range(len(self.site.drones))]

    def decide(self, seen: Observation) -> Decision:
        return self.pursuers[seen.drone].decide(seen)
