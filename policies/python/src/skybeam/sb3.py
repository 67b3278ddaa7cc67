"""The environments for Stable-Baselines3, and its agents for the policy `learned`; see docs/environments.md."""

import json
import os
import tempfile
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from stable_baselines3.common import vec_env
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ._environments import Environments, draw_seed
from ._process import Path
from .gym import BeamEnv, HandoffEnv, Named, TrajectoryEnv

__all__ = ["VecEnv", "save"]

_TASKS = {f"skybeam/{kind.task.title()}-v0": kind.task for kind in (HandoffEnv, BeamEnv, TrajectoryEnv)}


class VecEnv(Named, vec_env.VecEnv):
    """Many environments in one process, which uses all cores.

    A seed only starts the drawing of worlds, so a learner never meets those that you compare on.
    """

    def __init__(self, id: str, n_envs: int = 1, **options: Any) -> None:
        if id not in _TASKS:
            raise ValueError(f"there is no environment {id!r}; give one of {', '.join(_TASKS)}")
        self._open(many := Environments(_TASKS[id], n_envs, **options))
        self.render_mode = many.render_mode
        super().__init__(n_envs, many.observation_space, many.action_space)
        self.metadata = many.metadata
        self._randoms = [np.random.default_rng() for _ in range(n_envs)]

    def reset(self) -> NDArray[np.float32]:
        if any(self._options):
            raise ValueError(f"{self._environments.name}: reset takes no options; give set= to the environment")
        for i, seed in enumerate(self._seeds):
            if seed is not None:
                self._randoms[i] = np.random.default_rng(seed)
        self._reset_seeds()
        return self._restart(list(range(self.num_envs)))

    def _restart(self, indices: list[int]) -> NDArray[np.float32]:
        worlds = {i: draw_seed(self._randoms[i]) for i in indices}
        for i, world in worlds.items():
            self.reset_infos[i] = {"seed": world}
        return self._environments.reset(worlds).observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        results = self._environments.step(self._actions)
        infos = [self._environments.info(results, i) for i in range(self.num_envs)]
        for i, info in enumerate(infos):
            info["TimeLimit.truncated"] = i in results.metrics
        for i in results.metrics:
            infos[i]["terminal_observation"] = results.observations[i]
        observations = self._restart(list(results.metrics)) if results.metrics else results.observations
        return observations, results.figures["reward"].astype(np.float32), results.figures["over"] == 1, infos

    def close(self) -> None:
        self._environments.close()

    def get_images(self) -> list[NDArray[np.uint8]]:
        return list(self._environments.render())

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"{self._environments.name} runs in skybeam, and has no {attr_name} to set")

    def env_method(self, method_name: str, *_: Any, indices: VecEnvIndices = None, **__: Any) -> list[Any]:
        raise AttributeError(f"{self._environments.name} runs in skybeam, and has no {method_name} to call")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def save(model: OnPolicyAlgorithm, path: Path) -> None:
    """Write an agent of Trajectory-v0 as a file for `--trajectory learned:model=FILE`."""
    env, policy = model.get_env(), model.policy
    while isinstance(env, vec_env.VecMonitor | vec_env.VecCheckNan) or (
        isinstance(env, vec_env.VecNormalize) and not env.norm_obs
    ):
        env = env.venv
    if not isinstance(env, VecEnv) or env._environments.task["task"] != "trajectory" or len(env.nodes) != 1:
        raise ValueError(
            "learned takes an agent of one flier from skybeam.sb3.VecEnv('skybeam/Trajectory-v0'), with its "
            "observations unchanged; serve any other with skybeam.Agent"
        )
    layers = torch.nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)
    plain = isinstance(policy.pi_features_extractor, FlattenExtractor) and not policy.squash_output
    if not plain or not all(isinstance(layer, torch.nn.ReLU) for layer in list(layers)[1::2]):
        raise ValueError("learned runs an MlpPolicy with ReLU; give policy_kwargs={'activation_fn': torch.nn.ReLU}")
    metadata = {
        "format": "skybeam-model",
        "format_version": "1",
        "policy": "learned",
        "trained_on": f"{model.num_timesteps} steps of {type(model).__name__} in {env._environments.scenario}",
        "task": json.dumps(env._environments.task),
        "features": json.dumps(env.features),
    }
    tensors = {f"actor.{name}": tensor.cpu().contiguous() for name, tensor in layers.state_dict().items()}
    with tempfile.TemporaryDirectory(dir=os.path.dirname(os.path.abspath(path))) as folder:
        with open(whole := os.path.join(folder, "model"), "wb") as file:
            file.write(safetensors.torch.save(tensors, metadata))
        os.replace(whole, path)
