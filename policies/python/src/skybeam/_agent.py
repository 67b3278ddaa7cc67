"""An agent from the environments, as a policy."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._site import Site
from ._wire import VERSION, Block, Message, connect, flat


def task_options(
    task: str,
    *,
    periods: int = 1,
    operations: float = 0,
    latency_s: float = 0,
    controls: Sequence[str] = (),
    nearest: int = 0,
    speed: float = 0,
) -> Message:
    """Return the options that an environment and an `Agent` share, as skybeam takes them."""
    if periods != int(periods) or nearest != int(nearest):
        raise ValueError(f"periods is {periods} and nearest is {nearest}; give whole numbers")
    options = {"task": task, "periods": int(periods), "operations": float(operations), "latency_s": float(latency_s)}
    options["speed"] = float(speed)
    return options | {"controls": [controls] if isinstance(controls, str) else list(controls), "nearest": int(nearest)}


class Agent:
    """A trained agent as a policy: `Agent(act).serve()`. Give it the options that its environment had.

    `task` is handoff or beam for a link policy, or trajectory for a trajectory policy.
    """

    site: Site
    """Set before the first action."""

    def __init__(
        self, act: Callable[[NDArray[np.float32]], ArrayLike], *, task: str = "handoff", **options: Any
    ) -> None:
        self._act, self._task = act, task_options(task, **options)

    def serve(self) -> None:
        """Be the policy of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("trajectory" if self._task["task"] == "trajectory" else "link")
        self.site = Site(greeting, wire)
        wire.send({"protocol": VERSION, "binary": True, "agent": self._task})
        while (message := wire.poll()) is not None:
            self.site._follow(message)
            wire.send({"action": Block(flat(self._act(wire.array(message["observation"]))), "float32")})
