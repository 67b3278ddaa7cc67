"""Print the logits that the tests expect of a model: pytorch.py tiny.safetensors"""

import json
import sys

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import nn

with safe_open(sys.argv[1], "pt") as file:
    scaling = json.loads(file.metadata()["input_scaling"])
mean, deviation, weights = torch.tensor(scaling["mean"]), torch.tensor(scaling["deviation"]), load_file(sys.argv[1])
outputs, hidden = weights["fc.weight"].shape
net = nn.ModuleDict({"gru": nn.GRU(len(mean), hidden), "fc": nn.Linear(hidden, outputs)})
net.load_state_dict(weights)

waves = torch.arange(3 * len(mean)).sin().reshape(3, -1)
logits = net.fc(net.gru((waves - mean) / deviation)[0])
print("logits 0, 12, 37, 50 and 51 after three steps of sin(0), sin(1), ...:", logits[-1, [0, 12, 37, 50, 51]].tolist())
