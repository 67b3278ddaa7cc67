"""One skybeam process that steps many environments. scenarios/env/serve.go describes the exchange."""

import json
import os
import struct
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._agent import task_options
from ._process import Path, Process, Setting, SkybeamError, scenario_flags
from ._wire import Message, as_array, check_version

Features = NDArray[np.float32]
Mask = NDArray[np.bool_]
Info = dict[str, Any]

LIMIT = 5.0
"""No feature is larger."""

_WAIT, _ACT, _RESET, _DRAW = range(4)
_HEADER = struct.Struct("<QQ")

# Unseeded episodes keep clear of the small seeds that comparisons fly.
_DRAWN_SEEDS = 2**32, 2**52


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(*_DRAWN_SEEDS))


class Results(NamedTuple):
    """What all environments have come to. The arrays are the caller's to keep."""

    observations: Features
    figures: NDArray[np.void]
    """A record for each: `reward`, `over`, and the keys of `info`."""
    metrics: dict[int, dict[str, float]]
    """Of the episodes that have just ended."""
    pictures: bytearray


class Environments:
    """What the single and the vector environments share; docs/environments.md has the options.

    An episode depends on its seed and actions alone. So a copy, or a forked child, starts a process of its own,
    and repeats the requests of the episodes that are under way.
    """

    _idle: list[int]
    """Those that need a reset."""
    _requests: list[bytes]
    _began: NDArray[np.int_]
    """The first of those in each one's episode."""

    def __init__(
        self,
        task: str,
        count: int,
        scenario: Path | None = None,
        *,
        reward: str | Callable[[Info], ArrayLike] = "throughput",
        baseline: str | None = None,
        energy_cost: float = 0,
        separation_cost: float = 0,
        workers: int = 0,
        set: Mapping[str, Setting] | None = None,
        define: Mapping[str, str] | None = None,
        binary: Path | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.name, self.count, self.render_mode = f"skybeam/{task.title()}-v0", count, render_mode
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"{self.name}: there is no render_mode {render_mode!r}; give 'rgb_array' or None")
        self._own_reward = reward if callable(reward) else None
        if self._own_reward and (baseline or energy_cost or separation_cost):
            raise ValueError(f"{self.name}: a reward function takes the place of baseline and the costs; remove them")
        self.task = task_options(task, **options)
        config = self.task | {"environments": int(count), "workers": int(workers), "baseline": baseline or ""}
        config |= {"energy_cost": float(energy_cost), "separation_cost": float(separation_cost)}
        config["reward"] = "throughput" if self._own_reward else reward
        self.scenario = os.fspath(scenario or ("escort" if task == "trajectory" else "downtown"))
        flags = [f"--config={json.dumps(config, allow_nan=False)}", *scenario_flags(set, define)]
        self._binary, self._arguments = binary, ["environments", *flags, "--", self.scenario]
        self._process: Process | None = None
        self._describe(self._start())
        self._forget()

    def _describe(self, layout: Message) -> None:
        self.nodes: list[str] = layout["nodes"]
        self.features: list[str] = layout["features"]
        self.actions: list[str] = layout["actions"]
        self.routes: list[str] = layout["routes"]
        self.terminals: list[str] = layout["terminals"]
        self.fliers: list[str] = layout["fliers"]
        self.metadata = {"render_modes": ["rgb_array"], "render_fps": max(1, round(1 / layout["step_s"]))}
        rows, choices = len(self.nodes), layout["choices"]
        self._width, self._side = rows * len(self.features), layout["picture_side"]
        size = rows * len(self.actions)
        self.observation_space = gymnasium.spaces.Box(-LIMIT, LIMIT, (self._width,), np.float32)
        self.action_space: gymnasium.Space[Any]
        if choices is None:
            self.action_space = gymnasium.spaces.Box(-1, 1, (size,), np.float32)
        elif size == 1:
            self.action_space = gymnasium.spaces.Discrete(choices[0])
        else:
            self.action_space = gymnasium.spaces.MultiDiscrete(choices * rows)
        self._shapes = [(size,), (rows, len(self.actions)), () if size == 1 else (size,)]
        self._request = np.zeros(self.count, [("order", "<u8"), ("seed", "<u8"), ("action", "<f4", (size,))])
        self._figures = np.dtype([(f["name"], "<f8", (f["count"],) if f["count"] else ()) for f in layout["figures"]])
        self.info_keys = [f["name"] for f in layout["figures"] if f["name"] not in ("reward", "over")]

    def step(self, actions: ArrayLike, resets: Mapping[int, int] | None = None) -> Results:
        """Step every environment, but reset those that are given a seed."""
        try:
            given = as_array(actions)
        except ValueError:  # ragged
            given = np.empty(0, object)
        if given.dtype.kind not in "buif" or given.shape[:1] != (self.count,) or given.shape[1:] not in self._shapes:
            raise ValueError(self._misshapen(given))
        self._request["order"], self._request["action"] = _ACT, given.reshape(self.count, -1)
        results = self._order(resets or {})
        if self._own_reward:
            for i in range(self.count):
                if i not in (resets or ()):
                    self._reward(self._own_reward, results, i)
        return results

    def _misshapen(self, given: NDArray[Any]) -> str:
        shape = (self.count, *self._shapes[0])
        if self.count == 1:
            given, shape = given[0] if given.shape[:1] == (1,) else given, shape[1:]
        what = f"the shape {np.shape(given)}" if np.asarray(given).dtype.kind in "buif" else "more than numbers"
        return (
            f"{self.name}: the action has {what}; give the shape {shape}, "
            f"which holds {', '.join(self.actions)} for each of {len(self.nodes)} nodes"
        )

    def _reward(self, function: Callable[[Info], ArrayLike], results: Results, i: int) -> None:
        rewards = np.asarray(function(self.info(results, i)), dtype=np.float64)
        if rewards.size == 0 or not np.isfinite(rewards).all():
            raise ValueError(f"{self.name}: environment {i}: the reward function gave {rewards}; give finite numbers")
        figures = results.figures
        figures["reward"][i] = rewards.mean()
        figures["rewards"][i] = rewards if rewards.shape == (len(self.nodes),) else rewards.mean()

    def reset(self, seeds: Mapping[int, int]) -> Results:
        """Start the world of `run --seed` in some environments."""
        self._request["order"] = _WAIT
        return self._order(seeds)

    def info(self, results: Results, i: int) -> Info:
        record = results.figures[i]
        info = {key: record[key] for key in self.info_keys}
        return info | {"metrics": results.metrics[i]} if i in results.metrics else info

    def render(self) -> Sequence[NDArray[np.uint8]]:
        if not self._requests:
            raise gymnasium.error.ResetNeeded(f"{self.name}: there is nothing to draw; call reset")
        self._request["order"] = _DRAW
        pictures = self._exchange(self._request.tobytes()).pictures
        return list(np.frombuffer(pictures, np.uint8).reshape(-1, self._side, self._side, 3))

    def _order(self, resets: Mapping[int, int]) -> Results:
        request = self._request
        for i, seed in resets.items():
            if not 0 <= seed < 2**64:
                raise ValueError(f"{self.name}: environment {i}: {seed} is no seed; give one from 0 to 2^64-1")
            request["order"][i], request["seed"][i] = _RESET, seed
        for i in self._idle:
            if request["order"][i] == _ACT:
                raise gymnasium.error.ResetNeeded(f"{self.name}: environment {i}: no episode is under way; call reset")
        sent = request.tobytes()
        results = self._exchange(sent)
        self._requests.append(sent)
        if resets:
            self._idle = [i for i in self._idle if i not in resets]
            self._began[list(resets)] = len(self._requests) - 1
            oldest = self._began.min()
            self._requests, self._began = self._requests[oldest:], self._began - oldest
        self._idle += results.metrics
        return results

    def _start(self) -> Message:
        self._process = process = Process(self._binary, self._arguments, deaf_to_terminal=True)
        self._owner, self._stop = os.getpid(), weakref.finalize(self, process.kill)
        try:
            if not (line := process.output.readline()).endswith(b"\n"):
                process.check()
            layout: Message = json.loads(line)
            check_version(layout)
        except BaseException:
            self._end()
            raise
        return layout

    def _resume(self) -> None:
        self._start()
        for index, sent in enumerate(self._requests):
            request = np.frombuffer(sent, self._request.dtype).copy()
            request["order"][index < self._began] = _WAIT
            self._exchange(request.tobytes())

    def _exchange(self, request: bytes) -> Results:
        if self._process is None or self._owner != os.getpid():
            self._resume()
        assert self._process is not None
        process, figures_end = self._process, _HEADER.size + self.count * self._figures.itemsize
        reply = bytearray(figures_end + 4 * self.count * self._width)
        try:
            process.input.write(request)
            process.input.flush()
            notes_size, pictures_size = _HEADER.unpack_from(process.fill(reply))
            noted, pictures = process.fill(bytearray(notes_size)), process.fill(bytearray(pictures_size))
        except (EOFError, BrokenPipeError):
            try:
                process.check()
            except SkybeamError as error:
                raise SkybeamError(f"{self.name}: {error}") from None
            finally:
                self.close()
            raise SkybeamError(f"{self.name}: skybeam has ended") from None
        except BaseException:  # an exchange that is cut short leaves the two ends out of step
            self.close()
            raise
        observations = np.frombuffer(reply, "<f4", offset=figures_end).reshape(self.count, -1)
        figures = np.frombuffer(reply, self._figures, self.count, _HEADER.size)
        return Results(observations, figures, self._read(json.loads(noted)) if noted else {}, pictures)

    def _read(self, notes: Message) -> dict[int, dict[str, float]]:
        if "refusal" in notes:
            raise ValueError(f"{self.name}: {notes['refusal']}")
        if "failure" in notes:
            self.close()
            raise SkybeamError(f"{self.name}: {notes['failure']}")
        for caveat in notes.get("caveats", ()):
            warnings.warn(caveat, stacklevel=1)
        ended = notes["metrics"].items()
        return {int(i): {name: figure for name, figure in all.items() if figure is not None} for i, all in ended}

    def close(self) -> None:
        """End the process. A later reset starts another."""
        self._forget()
        self._end()

    def _forget(self) -> None:
        self._idle, self._requests, self._began = list(range(self.count)), [], np.zeros(self.count, int)

    def _end(self) -> None:
        if self._process is not None:
            self._process = None
            self._stop()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_process": None, "_stop": None}
