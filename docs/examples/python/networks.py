"""Three networks of about 30,000 weights, and the predictor that flies any of them.

skybeam run --link 'exec:command=python3 networks.py lstm lstm.pt'

Training and flight run the same `forward`: on sequences, and a step at a time.
"""

import sys

import numpy as np
import torch
from numpy.typing import NDArray
from recipe import GRU, INPUTS, OUTPUTS, Network
from torch import Tensor, nn

import skybeam


class LSTM(Network):
    state_size = 2 * 54

    def __init__(self) -> None:
        super().__init__()
        self.lstm, self.fc = nn.LSTM(INPUTS, 54, batch_first=True), nn.Linear(54, OUTPUTS)

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        outputs, (hidden, cell) = self.lstm(inputs, [part.contiguous() for part in state[None].chunk(2, -1)])
        return self.fc(outputs), torch.cat([hidden[0], cell[0]], -1)


class Transformer(Network):
    """One block that attends to the last few steps. Its state is their keys and values."""

    WIDTH, HEADS, WINDOW = 52, 4, 8
    state_size = (WINDOW - 1) * 2 * WIDTH

    def __init__(self) -> None:
        super().__init__()
        width = self.WIDTH
        self.embed, self.mix = nn.Linear(INPUTS, width), nn.Linear(width, width)
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.recency = nn.Parameter(torch.linspace(-2, 0, self.WINDOW).repeat(self.HEADS, 1))
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.fc = nn.Linear(width, OUTPUTS)

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.embed(inputs)
        queries, new = self.project(tokens).split([self.WIDTH, 2 * self.WIDTH], -1)
        memory = torch.cat([state.view(len(state), self.WINDOW - 1, -1), new], 1)
        queries, keys, values = (
            part.reshape(*part.shape[:2], self.HEADS, -1).transpose(1, 2) for part in (queries, *memory.chunk(2, -1))
        )
        place = torch.arange(memory.shape[1]) - torch.arange(inputs.shape[1])[:, None]  # in each step's window
        inside = place.clamp(0, self.WINDOW - 1)
        bias = self.recency[:, inside].masked_fill(place != inside, -torch.inf)
        attention = (queries @ keys.mT / queries.shape[-1] ** 0.5 + bias).softmax(-1)
        tokens = tokens + self.mix((attention @ values).transpose(1, 2).flatten(2))
        return self.fc(tokens + self.feed(tokens)), memory[:, 1 - self.WINDOW :].flatten(1)

    def operations(self) -> int:
        return super().operations() + 4 * self.WINDOW * self.WIDTH


NETWORKS: dict[str, type[Network]] = {"gru": GRU, "lstm": LSTM, "transformer": Transformer}


class Mine(skybeam.Predictor):
    def start(self) -> None:
        torch.set_num_threads(1)  # compare runs several of these at once
        torch.set_grad_enabled(False)
        self.network, saved = NETWORKS[sys.argv[1]](), torch.load(sys.argv[2])
        self.network.load_state_dict(saved["weights"])
        self.mean, self.deviation = saved["mean"], saved["deviation"]
        self.state = torch.zeros(len(self.site.drones), self.network.state_size)
        self.operations = self.network.operations()

    def predict(self, inputs: NDArray[np.float32]) -> Tensor:
        scaled, rows = (torch.from_numpy(inputs) - self.mean) / self.deviation, torch.from_numpy(self.drones)
        logits: Tensor
        logits, self.state[rows] = self.network(scaled[:, None], self.state[rows])
        return logits[:, 0]


if __name__ == "__main__":
    Mine().serve()
