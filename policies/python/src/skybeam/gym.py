"""Gymnasium environments; docs/environments.md is the manual.

Importing this registers skybeam/Handoff-v0, skybeam/Beam-v0 and skybeam/Trajectory-v0, for `make` and `make_vec`.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._environments import Environments, Features, Info, Mask, Results, draw_seed
from ._process import Path

__all__ = ["BeamEnv", "HandoffEnv", "TrajectoryEnv", "VectorEnv"]


class Named:
    """The names of an environment's rows and columns."""

    _environments: Environments

    def _open(self, environments: Environments) -> None:
        self._environments = environments
        self.nodes, self.features, self.actions = environments.nodes, environments.features, environments.actions
        self.routes, self.drones, self.fliers = environments.routes, environments.terminals, environments.fliers


class _Env(Named, gymnasium.Env[Features, Any]):
    task: ClassVar[str]
    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012 (Gymnasium's)

    def __init__(self, scenario: Path | None = None, **options: Any) -> None:
        self._open(one := Environments(self.task, 1, scenario, **options))
        self.observation_space, self.action_space = one.observation_space, one.action_space
        self.metadata, self.render_mode = one.metadata, one.render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Features, Info]:
        """Start the world of `run --seed`, or without a seed one that is drawn from the last."""
        if options:
            raise ValueError(f"{self._environments.name}: reset takes no options; give set= to the environment")
        super().reset(seed=seed)
        world = draw_seed(self.np_random) if seed is None else seed
        return self._environments.reset({0: world}).observations[0], {"seed": world}

    def step(self, action: Any) -> tuple[Features, float, bool, bool, Info]:
        """Fly one step. An episode is truncated at the scenario's duration, and never terminates."""
        results = self._environments.step(action[None] if hasattr(action, "shape") else [action])
        reward, info = float(results.figures["reward"][0]), self._environments.info(results, 0)
        return results.observations[0], reward, False, bool(results.metrics), info

    def render(self) -> Any:
        """Return the truth from above, if the `render_mode` is rgb_array."""
        return self._environments.render()[0] if self.render_mode else None

    def close(self) -> None:
        self._environments.close()


class HandoffEnv(_Env):
    """The agent names a route for each drone."""

    task = "handoff"


class BeamEnv(_Env):
    """The agent names the beams to probe and to serve, around the filter's estimate."""

    task = "beam"


class TrajectoryEnv(_Env):
    """The agent flies the controlled nodes."""

    task = "trajectory"


class VectorEnv(Named, gymnasium.vector.VectorEnv[Features, Any, Any]):
    """Many environments in one process, which uses all cores. Each goes as a single one of the same seed would."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012 (Gymnasium's)

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        scenario: Path | None = None,
        *,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.autoreset_mode, self.num_envs = AutoresetMode(autoreset_mode), num_envs
        self._open(many := Environments(task, num_envs, scenario, **options))
        self.single_observation_space, self.single_action_space = many.observation_space, many.action_space
        self.observation_space = batch_space(many.observation_space, num_envs)
        self.action_space = batch_space(many.action_space, num_envs)
        self.metadata, self.render_mode = many.metadata | {"autoreset_mode": self.autoreset_mode}, many.render_mode
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._ended: list[int] = []

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Features, Info]:
        """Give the environments a seed each, or seed, seed + 1 and so on. The one option is `reset_mask`."""
        count, options = self.num_envs, dict(options or {})
        mask = np.asarray(options.pop("reset_mask", np.ones(count, bool)))
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, int(seed) + count)
        seeds = [None] * count if seed is None else seed
        if options or mask.shape != (count,) or mask.dtype != bool or len(seeds) != count:
            name = self._environments.name
            raise ValueError(
                f"{name}: reset takes one seed or {count}, and no option but a reset_mask of {count} bools"
            )
        worlds = {}
        for i in map(int, np.flatnonzero(mask)):
            if (own := seeds[i]) is not None:
                self._randoms[i] = seeding.np_random(int(own))[0]
            worlds[i] = draw_seed(self._randoms[i]) if own is None else int(own)
        observations = self._environments.reset(worlds).observations
        self._ended = [i for i in self._ended if i not in worlds]
        return observations, self._with_seeds({}, worlds)

    def step(self, actions: Any) -> tuple[Features, NDArray[np.float64], Mask, Mask, Info]:
        worlds = self._draw(self._ended)
        results = self._environments.step(actions, worlds)
        observations, figures, ended = results.observations, results.figures, list(results.metrics)
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._ended, info = ended, self._info(results, list(worlds))
        elif self.autoreset_mode is AutoresetMode.SAME_STEP and ended:
            others = figures.copy()
            others[ended] = 0
            worlds, info = self._draw(ended), self._info(results._replace(figures=others, metrics={}), ended)
            for i in ended:
                last = {"final_obs": observations[i], "final_info": self._environments.info(results, i)}
                info = self._add_info(info, last, i)
            observations = self._environments.reset(worlds).observations
        else:
            info = self._info(results, [])
        terminated, truncated = np.zeros(self.num_envs, bool), figures["over"] == 1
        return observations, figures["reward"].copy(), terminated, truncated, self._with_seeds(info, worlds)

    def _draw(self, indices: list[int]) -> dict[int, int]:
        return {i: draw_seed(self._randoms[i]) for i in indices}

    def _info(self, results: Results, without: list[int]) -> Info:
        info, mask = {}, np.ones(self.num_envs, bool)
        if without:
            mask[without] = False
        for key in self._environments.info_keys:
            info[key], info["_" + key] = results.figures[key], mask
        for i, metrics in results.metrics.items():
            info = self._add_info(info, {"metrics": metrics}, i)
        return info

    def _with_seeds(self, info: Info, worlds: dict[int, int]) -> Info:
        for i, world in worlds.items():
            info = self._add_info(info, {"seed": np.uint64(world)}, i)
        return info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._environments.render()) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._environments.close()


for _kind in HandoffEnv, BeamEnv, TrajectoryEnv:
    gymnasium.register(
        f"skybeam/{_kind.task.title()}-v0",
        entry_point=f"skybeam.gym:{_kind.__name__}",
        vector_entry_point=partial(VectorEnv, _kind.task),
    )
