"""What paths.py runs in Python: an environment, a predictor, and the yardsticks of a byte and of an operation.

python clients.py environment NAME COUNT STEPS | predictor | yardsticks
"""

import json
import sys
import time
import timeit

import inputs
import numpy as np
from numpy.typing import NDArray

import skybeam


def step_environments(name: str, count: int, steps: int) -> None:
    import gymnasium

    envs = gymnasium.make_vec(f"skybeam.gym:skybeam/{name}-v0", count)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    actions = [envs.action_space.sample() for _ in range(10)]
    for step in range(steps):
        envs.step(actions[step // 20 % len(actions)])
    envs.close()


class Centre(skybeam.Predictor):  # type: ignore[misc, unused-ignore]
    """Always takes the Kalman filter's own estimate, and never hands over."""

    operations = 0

    def predict(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        logits = np.full((len(inputs), 52), -1, np.float32)
        logits[:, [12, 37]] = 1
        return logits


def yardsticks() -> None:
    """Print the CPU seconds of a byte in Python's JSON parser, and of an operation in numpy's matrix product."""
    text, matrix = inputs.geojson(2000), np.ones((256, 256), np.float32)
    parse, product = (
        min(timeit.repeat(work, timer=time.process_time, number=3, repeat=5)) / 3
        for work in (lambda: json.loads(text), lambda: matrix @ matrix)
    )
    print(parse / len(text), product / (2 * 256**3))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["environment", name, count, steps]:
            step_environments(name, int(count), int(steps))
        case ["predictor"]:
            Centre().serve()
        case ["yardsticks"]:
            yardsticks()
        case _:
            sys.exit(__doc__)
