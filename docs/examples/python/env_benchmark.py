"""Measure the environments' speed. CPU time is that of this process and of skybeam together."""

import os
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import skybeam
import skybeam.gym

Rule = Callable[[NDArray[np.float32]], NDArray[Any]]

ONE_DRONE = {"drones.drone.count": 1, "policies.link": "oracle", "frame": "20ms", "control.flight_period": "20ms"}


def measure(work: Callable[[], object]) -> tuple[float, float]:
    """Return the least CPU seconds and wall-clock seconds of three tries."""
    tries = []
    for _ in range(3):
        began, before = time.perf_counter(), os.times()
        work()
        tries.append((sum(os.times()[:4]) - sum(before[:4]), time.perf_counter() - began))
    return min(cpu for cpu, _ in tries), min(wall for _, wall in tries)


def fly(name: str, count: int, steps: int, rule: Rule, **options: Any) -> tuple[float, float]:
    def work() -> None:
        envs = gymnasium.make_vec(f"skybeam/{name}-v0", count, **options)
        observations, _ = envs.reset(seed=1)
        for _ in range(steps):
            observations = envs.step(rule(observations))[0]
        envs.close()

    return measure(work)


def clearest(observations: NDArray[np.float32]) -> NDArray[Any]:
    """Take the surface while the map has the direct route cut."""
    return observations[:, 13::24] < 0


def wander(observations: NDArray[np.float32]) -> NDArray[Any]:
    return random.uniform(-1, 1, (len(observations), 3))


random = np.random.default_rng(0)
native, _ = measure(lambda: skybeam.call("compare", "--link", "track", "--seeds", 8, "--workers", 1))  # the same worlds
cpu, _ = fly("Handoff", 8, 1000, clearest)
print(f"Handoff-v0, 8 environments: {8000 / cpu:,.0f} steps a CPU second, {native / cpu:.0%} of run --link track")
cpu, _ = fly("Trajectory", 64, 2000, wander, set=ONE_DRONE)
print(f"Trajectory-v0, 64 environments of one drone: {64 * 2000 / cpu:,.0f} steps a CPU second")
for count in 8, 64:
    one, two = (fly("Handoff", count, 8000 // count, clearest, workers=workers)[1] for workers in (1, 2))
    print(f"Handoff-v0, {count} environments: two cores are {one / two:.2f} times as fast as one")
