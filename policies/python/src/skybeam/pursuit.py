"""Handoff rules on the beam keeping of `track`, which runs in skybeam: it finds, follows and recovers beams.

Subclass `Guide` to say which routes are wanted and when to hand off, and serve `Pursuit(YourGuide)`.
Times are whole picoseconds.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from ._panels import Vector, vector_of
from ._site import Site
from ._wire import VERSION, Message, connect, unbounded

__all__ = ["Contact", "Guide", "Pursuer", "Pursuit"]

BUDGET_OPERATIONS = 60


@dataclass(slots=True)
class Contact:
    """What a drone's probes have shown of one route."""

    wanted: bool = False
    """Set by `Guide.survey`: worth finding and following."""
    locked: bool = False
    """Its beam is being followed."""
    weak: bool = False
    """The lock is far under the link budget: a sidelobe, or a ray that has come round a corner."""
    snr: float = 0
    """In dB at the beam's peak, when last heard; `level` is the same, smoothed."""
    level: float = 0


class Pursuer:
    """One drone's beams, as they stand when its guide is asked."""

    def __init__(self, site: Site, drone: int, new_guide: Callable[["Pursuer"], "Guide"]) -> None:
        self.site, self.drone, self.contacts = site, drone, [Contact() for _ in site.routes]
        self.now, self.share, self.operations = 0, 1.0, 0.0
        self.serving: int | None = None
        self._budgets: list[float | None] = []
        self.guide = new_guide(self)

    def held(self) -> Contact | None:
        """Return the serving route's contact, if its beam is locked."""
        return self.contacts[self.serving] if self.serving is not None and self.contacts[self.serving].locked else None

    def budget(self, route: int) -> float:
        """Return a route's SNR in the clear, where the drone is thought to be."""
        self.operations += BUDGET_OPERATIONS
        return unbounded(self._budgets[route], -math.inf)

    def _answer(self, message: Message) -> Message:
        self.now, self.share, self.operations = message["now_ps"], message["share"], 0
        self.serving, self._budgets = None if message["serving"] < 0 else message["serving"], message["budgets_db"]
        self.guide._position, self.guide.velocity = vector_of(message["position"]), vector_of(message["velocity"])
        for c, told in zip(self.contacts, message["contacts"], strict=True):
            c.wanted, c.locked, c.weak = told["wanted"], told["locked"], told["weak"]
            c.snr, c.level = unbounded(told["snr_db"], -math.inf), unbounded(told["level_db"], -math.inf)
        if message["call"] == "choose":
            return {"route": self.guide.choose(message["serving"]), "operations": self.operations}
        self.guide.survey()
        return {"wanted": [bool(c.wanted) for c in self.contacts], "operations": self.operations}


class Guide(ABC):
    """One drone's handoff rule. It adds what its own work costs to `pursuer.operations`."""

    def __init__(self, pursuer: Pursuer) -> None:
        self.pursuer = pursuer
        self._position: Vector = (0, 0, 0)
        self.velocity: Vector = (0, 0, 0)

    def __init_subclass__(cls) -> None:
        # These are methods of a guide in Go, and one of that name here would never be called.
        for name in "observe", "locate", "expect", "probes", "aim", "shadowed", "correct", "turned", "review":
            if callable(vars(cls).get(name)):
                raise TypeError(
                    f"{cls.__name__}.{name} would never be called; for beams of your own, use Beam-v0 or Go"
                )

    @abstractmethod
    def survey(self) -> None:
        """Set each contact's `wanted`, at the start of a period and when the serving beam is lost."""

    @abstractmethod
    def choose(self, serving: int) -> int:
        """Return the locked route to serve the drone on, while the serving one is locked too."""

    def position(self, ahead_s: float = 0) -> Vector:
        """Return where the drone is thought to be now, or later."""
        return vector_of([at + ahead_s * speed for at, speed in zip(self._position, self.velocity, strict=True)])


class Pursuit:
    """The link policy in which each drone has a guide of its own."""

    site: Site

    def __init__(self, new_guide: Callable[[Pursuer], Guide]) -> None:
        self._new_guide = new_guide

    def serve(self) -> None:
        """Be the policy of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("link")
        self.site = Site(greeting, wire)
        self.pursuers = [Pursuer(self.site, drone, self._new_guide) for drone in range(len(self.site.drones))]
        wire.send({"protocol": VERSION, "guide": True})
        while (message := wire.poll()) is not None:
            self.site._follow(message)
            wire.send(self.pursuers[message["drone"]]._answer(message))
