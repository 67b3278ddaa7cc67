"""Predictors, which stand in for the network of the link policy gru."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._site import Site
from ._wire import VERSION, Block, Message, as_array, connect


class Predictor:
    """Override `predict`, state `operations`, and end the script with `Mine().serve()`. Use it as a link policy.

    skybeam makes the inputs, and probes, searches and hands over by the logits, exactly as it does for gru.
    """

    operations: float | None = None
    """What one row costs; a multiply-add counts 2. It is read after each `predict`, which may change it."""
    latency_s: float | None = None
    """The same as a time. State either or both."""
    top_k: int | None = None
    """The option of gru, if not its default. It is read after `start`, as is `thrift`."""
    thrift: bool | None = None
    history: dict[str, str] | None = None
    """The metadata of the export that it learned from, if that was a history. It is read after `start`.

    Each row is then a whole window, as in that export, so there is no state to keep, and `drones` is empty.
    """

    site: Site
    """Set before `start`, as it stands then. State needs a row for each of `site.drones`."""
    input_names: list[str]
    """Of the columns of the inputs. Set before `start`."""
    drones: NDArray[np.int64]
    """The drone of each row in the present call of `predict`, all different. Index any recurrent state with it."""
    now_ps: int
    """The simulated time of that call."""

    def start(self) -> None:
        """Prepare for a run."""

    def predict(self, inputs: NDArray[np.float32]) -> ArrayLike:
        """Take one step for each drone that is due: rows x 67 inputs in, and rows x 52 logits out.

        The logits are 25 for the beam to serve, 25 for the beams to probe, and one each to prepare and make a handover.
        The inputs are not scaled, and are those of `skybeam dataset`. A drone has a step a period while it has a link.
        """
        raise NotImplementedError(f"{type(self).__name__} must override predict")

    def close(self) -> None:
        """Finish a run."""

    def serve(self) -> None:
        """Be the link policy of the skybeam that started this program, until its run ends."""
        wire, greeting = connect("link")
        wire.send({"ask": {"input_names": True}})
        self.input_names = wire.receive()["input_names"]
        if "site" in greeting:
            self.site = Site(greeting, wire)
        try:
            self.start()
        except AttributeError:
            if "site" not in greeting:
                print("A history is being scored, so there is no site; see docs/learning.md.", file=sys.stderr)
            raise
        wire.send({"protocol": VERSION, "binary": True, "predictor": self._stated("top_k", "thrift", "history")})
        while (message := wire.poll()) is not None:
            self.drones, self.now_ps = np.array(message.get("drones", ()), np.int64), message.get("now_ps", 0)
            inputs = wire.array(message["inputs"]).reshape(message["shape"])
            wire.send(self._answer(self.predict(inputs), (len(inputs), message["outputs"])))
        self.close()

    def _stated(self, *names: str) -> Message:
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def _answer(self, returned: Any, shape: tuple[int, int]) -> Message:
        name = type(self).__name__
        if returned is None or isinstance(returned, tuple):
            raise TypeError(f"{name}.predict returned {type(returned).__name__}; return the logits alone")
        logits = as_array(returned)
        if logits.shape != shape:
            raise ValueError(f"{name}.predict returned the shape {logits.shape}; give {shape}")
        cost = self._stated("operations", "latency_s")
        if not cost:
            raise ValueError(f"{name} states no cost; set its operations or latency_s, to 0 if it is to be free")
        return {"logits": Block(logits, "float64"), **cost}
