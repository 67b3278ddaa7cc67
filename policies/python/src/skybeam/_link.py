"""Link policies, which choose each drone's route and beam."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from ._panels import Beam, Vector, vector_of
from ._site import Site
from ._wire import SECOND, VERSION, Block, Message, connect, flat, unbounded


class Reading(NamedTuple):
    """One probe's result, with measurement noise."""

    beam: Beam
    at_ps: int
    snr_db: float


@dataclass(slots=True)
class Observation:
    """What the controller knows of one drone."""

    drone: int
    now_ps: int
    probed: bool
    """True when the probes that were ordered are done, and False at the start of a period."""
    heard: list[Reading]
    """Those of the probes that came in above the floor."""
    attached: bool
    """False before first access and after a link failure; `serving` is then stale."""
    serving: Beam
    position: Vector
    """Where the drone believed itself to be at `reported_at_ps`."""
    reported_at_ps: int
    queue_bits: float
    """Infinite for a full buffer."""
    share: float
    """Of its station's airtime."""

    @property
    def now(self) -> float:
        """The simulated time in seconds."""
        return self.now_ps / SECOND

    @property
    def strongest(self) -> Beam | None:
        """The beam that was heard best, if any was."""
        return max(self.heard, key=lambda reading: reading.snr_db).beam if self.heard else None


@dataclass(slots=True)
class Decision:
    """A link policy's answer. It lands after its operations, at the controller's speed, and its latency."""

    use: Beam | None = None
    """Serve the drone on this beam."""
    probes: Sequence[Beam] = ()
    """Send these in order, and ask again when they are done."""
    phases: ArrayLike | None = None
    """Radians for each element of the surface of `use`, row by row, in place of that beam."""
    operations: float = 0
    latency_s: float = 0
    pause_s: float = 0
    """How long the probes wait once the decision has landed, up to 1 s. The drone is served meanwhile."""


class LinkPolicy:
    """Override `decide`, or `decide_all` to take a batch, and end the script with `Mine().serve()`."""

    site: Site
    """Set before `start`."""

    def start(self) -> None:
        """Prepare for a run."""

    def decide(self, seen: Observation) -> Decision | None:
        """Answer for one drone. None leaves all as it is until the next period."""
        raise NotImplementedError(f"{type(self).__name__} must override decide or decide_all")

    def decide_all(self, observations: list[Observation]) -> Sequence[Decision | None]:
        """Answer for all drones that are due at one instant, in order."""
        return [self.decide(seen) for seen in observations]

    def close(self) -> None:
        """Finish a run."""

    def serve(self) -> None:
        """Be the policy of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("link")
        self.site = Site(greeting, wire)
        self.start()
        wire.send({"protocol": VERSION})
        while (message := wire.poll()) is not None:
            wire.send(answer_of(self.decide_all(observations_in(message, self.site))))
        self.close()


def observations_in(message: Message, site: Site) -> list[Observation]:
    site._follow(message)
    return [
        Observation(
            o["drone"],
            o["now_ps"],
            o["probed"],
            [Reading(Beam(*r["beam"]), r["at_ps"], float(r["snr_db"])) for r in o["heard"]],
            o["attached"],
            Beam(*o["serving"]),
            vector_of(o["position"]),
            o["reported_at_ps"],
            unbounded(o["queue_bits"]),
            float(o["share"]),
        )
        for o in message["observations"]
    ]


def answer_of(decisions: Sequence[Decision | None]) -> Message:
    return {"decisions": [{} if decision is None else _fields_of(decision) for decision in decisions]}


def _fields_of(decision: Decision) -> Message:
    if not isinstance(decision, Decision):
        raise TypeError(f"a link policy returns a skybeam.Decision or None, not {type(decision).__name__}")
    fields: Message = {"probes": decision.probes, "operations": decision.operations, "latency_s": decision.latency_s}
    if decision.pause_s:
        fields["pause_s"] = decision.pause_s
    if decision.use is not None:
        fields["use"] = decision.use
    if decision.phases is not None:
        fields["phases"] = Block(flat(decision.phases), "float64")
    return fields
