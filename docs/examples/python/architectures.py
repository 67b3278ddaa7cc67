"""Train a GRU, an LSTM and a transformer on the same examples, and fly them beside the twin and the built-in gru."""

import argparse
from pathlib import Path

import networks
import torch
from recipe import Examples, fit

import skybeam

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", default="architectures", type=Path)
parser.add_argument("--worlds", default=80, type=int)
parser.add_argument("--epochs", default=10, type=int)
parser.add_argument("--training-seed", default=1, type=int)
parser.add_argument("--seeds", default=20, type=int)
parser.add_argument("--duration", default="20s")
given = parser.parse_args()
given.folder.mkdir(parents=True, exist_ok=True)

# 1. The examples are flown in generated cities, under seeds that no run can have.
skybeam.call("dataset", "--worlds", given.worlds, "--out", given.folder / "examples.npz")
examples = Examples(given.folder / "examples.npz")


# 2. Each network learns by the same recipe.
def train(name: str) -> str:
    torch.manual_seed(given.training_seed)
    network, path = networks.NETWORKS[name](), given.folder / f"{name}.pt"
    loss = fit(network, examples, given.epochs)
    print(f"{name}: validation loss {loss:.3f}, {network.operations():,} operations a step")
    torch.save({"weights": network.state_dict(), "mean": examples.mean, "deviation": examples.deviation}, path)
    return skybeam.program(networks.__file__, name, path)


torch.set_num_threads(1)
mine = {f"my-{name}": train(name) for name in networks.NETWORKS}

# 3. They fly in downtown, which none has seen, and pay for their operations. Differences are from the twin.
links, settings = ["gru:network=false", "track", "gru", *mine], {"duration": given.duration}
table = skybeam.compare("downtown", links=links, define=mine, seeds=given.seeds, set=settings)
table.to_csv(given.folder / "comparison.csv")
for metric in "shadowed_throughput_mbps", "outage_fraction":
    print(table.loc[[metric], ["link", "mean", "difference", "difference_low", "difference_high"]].to_string())
