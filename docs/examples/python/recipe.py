"""Train a model for the link policy gru in PyTorch.

skybeam dataset --out examples.npz
python recipe.py examples.npz mine.safetensors
skybeam compare --link track --link gru:model=mine.safetensors
"""

import copy
import json
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

INPUTS, OUTPUTS = 67, 52
EMPHASIS = torch.tensor([1, 1, 1, 10])  # of each head's loss; when to hand over is the hardest to learn


class Network(nn.Module):
    """Takes drones x steps x inputs and a row of state for each drone, and returns the logits and the next state."""

    state_size: int

    def operations(self) -> int:
        """Count a multiply-add for each weight in a step, and the scaling of the inputs."""
        return 2 * sum(weights.numel() for weights in self.parameters()) + 2 * INPUTS


class GRU(Network):
    state_size = 64

    def __init__(self) -> None:
        super().__init__()
        self.gru, self.fc = nn.GRU(INPUTS, 64, batch_first=True), nn.Linear(64, OUTPUTS)

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        outputs, hidden = self.gru(inputs, state[None])
        return self.fc(outputs), hidden[0]


class Examples:
    """An export of flown examples: sequences x steps x columns."""

    def __init__(self, path: str | Path) -> None:
        archive = np.load(path)
        self.metadata: dict[str, str] = json.loads(str(archive["metadata"]))
        if self.metadata.get("inputs") != "flown":
            sys.exit(f"{path} is a history, and this script takes flown examples; see docs/learning.md")
        scaling = json.loads(self.metadata["input_scaling"])
        self.mean, self.deviation = torch.tensor(scaling["mean"]), torch.tensor(scaling["deviation"])
        self.inputs = (torch.from_numpy(archive["inputs"]) - self.mean) / self.deviation
        self.labels = [torch.from_numpy(archive[name]) for name in ("serve", "probe", "handoff", "weights")]
        self.training, self.validation = (torch.from_numpy(np.flatnonzero(archive["test"] == v)) for v in (0, 1))

    def loss(self, logits: Tensor, rows: Tensor) -> Tensor:
        """Keep the weights: they price a missed handover, and so make 0 the right threshold for its logits."""
        serve, probe, handoff, weights = (labels[rows] for labels in self.labels)
        heads = (
            -(serve * logits[..., :25].log_softmax(-1)).sum(-1, keepdim=True),
            -(probe * logits[..., 25:50].log_softmax(-1)).sum(-1, keepdim=True),
            binary_cross_entropy_with_logits(logits[..., 50:], handoff, reduction="none"),
        )
        return (torch.cat(heads, -1) * weights * EMPHASIS).sum(-1).mean()


def fit(network: Network, examples: Examples, epochs: int = 10) -> float:
    """Leave the network with the weights that validate best, and return their loss."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, epochs * len(torch.split(examples.training, 64)))
    least, best = float("inf"), network.state_dict()
    # Most sequences start from the state that another has left. A network that always started from zeros would
    # never have run for more than 32 steps, and in flight its state would drift and its handovers come late.
    state = torch.zeros(64, network.state_size)
    for _ in range(epochs):
        for rows in torch.split(examples.training[torch.randperm(len(examples.training))], 64):
            logits, left = network(examples.inputs[rows], state[: len(rows)])
            state = torch.cat([left.detach(), state[len(rows) :]]) * (torch.rand(64, 1) < 0.75)
            optimiser.zero_grad()
            torch.autograd.backward(examples.loss(logits, rows))
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            rows = examples.validation
            loss = examples.loss(network(examples.inputs[rows], state[torch.arange(len(rows)) % 64])[0], rows).item()
        if loss < least:
            least, best = loss, copy.deepcopy(network.state_dict())
    network.load_state_dict(best)
    return least


if __name__ == "__main__":
    torch.manual_seed(1)
    examples = Examples(sys.argv[1])
    network = GRU()
    print("validation loss", fit(network, examples))
    save_file(network.state_dict(), sys.argv[2], metadata=examples.metadata)
