"""A Gymnasium environment whose agent chooses each drone's route. Importing this registers skybeam/Handoff-v0."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._agent import DRONE_FEATURES, LIMIT, ROUTE_FEATURES, Handoffs
from ._link import Observation
from ._process import Path, Setting
from ._simulation import Simulation, Truth
from ._wire import SECOND

__all__ = ["DRONE_FEATURES", "REWARDS", "ROUTE_FEATURES", "HandoffEnv"]

Features = NDArray[np.float32]
Info = dict[str, Any]

REWARDS: dict[str, Callable[[Info], NDArray[np.float64]]] = {
    "throughput": lambda step: step["delivered_bits"] / 1e9 / step["step_s"],
    "log_throughput": lambda step: np.log10(1 + step["delivered_bits"] / 1e6 / step["step_s"]) / 3,
    "outage": lambda step: -step["outage_s"] / step["step_s"],
    "handoff_outage": lambda step: -step["handoff_outage_s"] / step["step_s"],
}
"""How well each drone did over a step, from that step's info."""

# Unseeded episodes keep clear of the small seeds that comparisons fly.
_DRAWN_SEEDS = 2**32, 2**52


class HandoffEnv(gymnasium.Env[Features, Any]):
    """Each step of so many decision periods, the agent names a route for each drone; see docs/python.md.

    `operations` and `latency_s` are what the agent's own computation costs each drone a step.
    """

    def __init__(
        self,
        scenario: Path = "downtown",
        *,
        reward: str | Callable[[Info], ArrayLike] = "throughput",
        periods: int = 1,
        operations: float = 0,
        latency_s: float = 0,
        set: Mapping[str, Setting] | None = None,
        define: Mapping[str, str] | None = None,
        binary: Path | None = None,
        render_mode: None = None,
    ) -> None:
        if isinstance(reward, str) and reward not in REWARDS:
            raise ValueError(f"there is no reward {reward!r}; give a function, or one of {', '.join(REWARDS)}")
        if render_mode is not None:
            raise ValueError("this environment draws nothing; leave render_mode out")
        self._reward = reward
        self._policy, self._periods = Handoffs(periods, operations, latency_s), periods
        self._simulation = Simulation(scenario, set=set, define=define, binary=binary)
        self._due: list[Observation] = []
        self._simulation.reset(0)
        site = self._simulation.site
        self.drones, self.routes = [drone.name for drone in site.drones], [route.name for route in site.routes]
        # A backhaul's bits and outage are already those of the terminals behind it.
        self._served = np.array([not drone.backhaul for drone in site.drones])
        width = len(self.drones) * (len(DRONE_FEATURES) + len(self.routes) * len(ROUTE_FEATURES))
        self.observation_space = gymnasium.spaces.Box(-LIMIT, LIMIT, (width,), np.float32)
        if len(self.drones) == 1:
            self.action_space = gymnasium.spaces.Discrete(len(self.routes))
        else:
            self.action_space = gymnasium.spaces.MultiDiscrete([len(self.routes)] * len(self.drones))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Features, Info]:
        """Start the world of `run --seed`, or without a seed one that is drawn from the last."""
        if options:
            raise ValueError("reset takes no options; give set= to the environment")
        super().reset(seed=seed)
        world = int(self.np_random.integers(*_DRAWN_SEEDS)) if seed is None else seed
        self._due = self._simulation.reset(world)
        self._policy.site, self._truth = self._simulation.site, self._simulation.truth()
        self._policy.start()
        return self._policy.features(0, self._due), {"seed": world}

    def step(self, action: Any) -> tuple[Features, float, bool, bool, Info]:
        """Fly one step. An episode is truncated at the scenario's duration, and never terminates."""
        if not self._due:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset")
        self._policy.direct(self._due[0].now_ps, action)
        due, self._due = self._due, []  # so that a step that is interrupted needs a reset
        while due and not self._policy.is_due(due):
            due = self._simulation.step(self._policy.decide_all(due))
        before, self._truth = self._truth, self._simulation.truth()
        info = self._info(before, self._truth)
        info["rewards"] = self._rewards(info)
        features = self._policy.features(self._truth.now_ps, due)
        self._due = due
        return features, float(info["rewards"].mean()), False, not due, info

    def _info(self, before: Truth, after: Truth) -> Info:
        info: Info = {"time_s": after.now_ps / SECOND, "step_s": (after.now_ps - before.now_ps) / SECOND}
        for key in "delivered_bits", "dropped_bits", "outage_s", "handoff_outage_s":
            info[key] = (getattr(after, key) - getattr(before, key))[self._served]
        if after.metrics is not None:
            info["metrics"] = {name: figure for name, figure in after.metrics.items() if figure is not None}
        return info

    def _rewards(self, info: Info) -> NDArray[np.float64]:
        if callable(self._reward):
            return np.asarray(self._reward(info), dtype=np.float64)
        # Steps differ in length. Unweighted, an agent could earn more by bringing about more of them.
        weight: float = info["step_s"] * SECOND / (self._periods * self._policy.site.period_ps)
        return weight * REWARDS[self._reward](info)

    def close(self) -> None:
        self._due = []
        self._simulation.close()


gymnasium.register("skybeam/Handoff-v0", entry_point="skybeam.gym:HandoffEnv")
