import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import skybeam

CLONE = Path(__file__).parents[3]
BRIEF = {"duration": "3s", "frame": "5ms"}

# PyTorch's equations of a GRU, on a model's file.
GRU = """
    import json, sys
    from safetensors import safe_open

    with safe_open(sys.argv[1], "numpy") as file:
        w, metadata = {name: file.get_tensor(name) for name in file.keys()}, file.metadata()

    def step(x, h, layer=0):
        ih, hh = ((w[f"gru.weight_{side}_l{layer}"].T, w[f"gru.bias_{side}_l{layer}"]) for side in ("ih", "hh"))
        reset, update, new = np.split(x @ ih[0] + ih[1], 3, 1)
        r, z, n = np.split(h @ hh[0] + hh[1], 3, 1)
        r, z = (0.5 + 0.5 * np.tanh(gate / 2) for gate in (reset + r, update + z))
        return (1 - z) * np.tanh(new + r * n) + z * h

    class Mine(skybeam.Predictor):
        operations = float(sys.argv[2])
        def start(self):
            self.units = w["fc.weight"].shape[1]
            if metadata["inputs"] == "history":
                self.history = metadata
            else:
                assert self.input_names == json.loads(metadata["input_names"])
                self.scaling = {key: np.float32(value) for key, value in json.loads(metadata["input_scaling"]).items()}
                self.state = np.zeros((len(self.site.drones), self.units), np.float32)
        def predict(self, inputs):
            if self.history:
                state = np.zeros((len(w) // 4, len(inputs), self.units), np.float32)
                for h in inputs.swapaxes(0, 1):
                    for layer in range(len(state)):
                        h = state[layer] = step(h, state[layer], layer)
            else:
                x = (inputs - self.scaling["mean"]) / self.scaling["deviation"]
                h = self.state[self.drones] = step(x, self.state[self.drones])
            return h @ w["fc.weight"].T + w["fc.bias"]

    Mine().serve()
"""


@pytest.fixture
def shipped(script):
    pytest.importorskip("safetensors")
    return script(GRU, CLONE / "policies" / "gru" / "model.safetensors", 57_734)


def test_the_shipped_weights_give_the_native_metrics(shipped):
    for seed in 1, 2:
        native, mine = (skybeam.run(link=link, seed=seed, set=BRIEF).metrics for link in ("gru", shipped))
        assert mine == pytest.approx(native, rel=1e-9)


def test_the_shipped_weights_give_the_native_score(shipped):
    native, mine = (skybeam.score(model=model, set=BRIEF | {"seeds": 2}) for model in ("gru", shipped))
    assert native["samples"] > 2000
    assert mine == native | {"policy": "exec"}


def test_a_batch_takes_a_predictor(shipped, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text("extends: downtown\nduration: 500ms\nseeds: 1\nsweep: {policies.link: [gru, mine]}\n")
    native, mine = skybeam.batch(study, out=tmp_path / "runs", define={"mine": shipped})["throughput_mbps"]
    assert mine == native


def test_a_model_of_a_history_flies_and_scores_as_it_does_natively(script, tmp_path):
    pytest.importorskip("safetensors")
    model, small = tmp_path / "history.safetensors", {"learning.samples": 2000, "duration": "1s"}
    skybeam.call("train", "link", "paper-drones", "--set=learning.samples=2000", "--epochs=2", "--out", model)
    mine = script(GRU, model, 0)
    native, program = (skybeam.score("paper-drones", model=each, set=small) for each in (model, mine))
    assert program == native | {"policy": "exec"}
    free = small | {"control.latency": "0s"}
    native, program = (skybeam.run("paper-drones", link=each, set=free) for each in (f"gru:model={model}", mine))
    assert program.metrics["throughput_mbps"] == native.metrics["throughput_mbps"] > 0
    with pytest.raises(skybeam.SkybeamError, match=r"failed at 0s.*the model knows codebooks"):
        skybeam.run("downtown", link=mine)


def test_a_predictor_is_scored_on_the_flights_that_it_has_not_seen(script, tmp_path):
    pytest.importorskip("safetensors")
    random, flights, model = np.random.default_rng(1), tmp_path / "flights.csv", tmp_path / "model.safetensors"
    walks = random.normal(size=(8, 60)).cumsum(1)
    rows = (f"{f},{t},50,{y},30,{round(y) + 40}" for f, walk in enumerate(walks, 1) for t, y in enumerate(walk))
    flights.write_text("\n".join(["flight,step,x,y,z,beam", *rows]))
    skybeam.call("train", "link", "--data", flights, "--epochs=2", "--out", model)
    native, mine = (skybeam.call("score", "--data", flights, "--model", m) for m in (model, script(GRU, model, 0)))
    assert "2 of the 8 flights" in mine["tested_on"]
    assert mine == native | {"policy": "exec"}
    dying = script(GRU.replace("return h @", "return 1 / 0 + h @"), model, 0)
    with pytest.raises(skybeam.SkybeamError, match=r"(?s)ZeroDivisionError.*ended without answering"):
        skybeam.call("score", "--data", flights, "--model", dying)


@pytest.mark.parametrize(
    ("cost", "body", "cause"),
    [
        (0, "return np.zeros(52)", r"Mine.predict returned the shape \(52,\); give \(1, 52\)"),
        (0, "return np.zeros((1, 52)), None", "returned tuple; return the logits alone"),
        (0, "return np.full((1, 52), np.nan)", 'for drone "scout": gave NaN as logit 0'),
        (0, "return np.zeros((1, 52), complex)", "takes real numbers"),
        (0, "__import__('os')._exit(7)", r"ended without answering \(exit status 7\)"),
        (None, "return np.zeros((1, 52))", "states no cost"),
    ],
)
def test_a_fault_is_named(hover, script, cost, body, cause):
    source = f"class Mine(skybeam.Predictor):\n operations = {cost}\n def predict(self, inputs): {body}\nMine().serve()"
    with pytest.raises(skybeam.SkybeamError, match=f"(?s)(?=.*link policy failed at).*{cause}"):
        skybeam.run(hover, link=script(source))


def test_the_recipe_flies_at_least_as_well_as_track(examples, tmp_path):
    pytest.importorskip("torch")
    export, model = tmp_path / "examples.npz", tmp_path / "mine.safetensors"
    skybeam.call("dataset", "--out", export)
    subprocess.run([sys.executable, examples / "recipe.py", export, model], check=True)
    table = skybeam.compare(links=["track", f"gru:model={model}"], seeds=20, set={"frame": "5ms"})
    assert table.loc["shadowed_throughput_mbps", "difference_low"].iloc[1] > 0
    assert table.loc["outage_fraction", "difference"].iloc[1] <= 0


def test_the_architectures_are_compared(examples, tmp_path):
    pytest.importorskip("torch")
    brief = ["--worlds=16", "--epochs=10", "--seeds=1", "--duration=1s"]
    subprocess.run([sys.executable, examples / "architectures.py", tmp_path, *brief], check=True)
    means = pd.read_csv(tmp_path / "comparison.csv", index_col=["metric", "link"])["mean"]
    for mine in "my-gru", "my-lstm", "my-transformer":
        assert means["throughput_mbps", mine] > 0.8 * means["throughput_mbps", "gru:network=false"]
        assert means["decision_latency_us", mine] > 2 * means["decision_latency_us", "gru:network=false"]


def test_a_network_gives_the_same_logits_step_by_step(examples, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(examples)
    torch.manual_seed(1)
    inputs = torch.randn(3, 20, 67)
    for kind in importlib.import_module("networks").NETWORKS.values():
        network, state = kind(), torch.zeros(3, kind.state_size)
        whole, _ = network(inputs, state)
        for step in range(20):
            logits, state = network(inputs[:, step : step + 1], state)
            assert torch.allclose(logits[:, 0], whole[:, step], atol=1e-5)


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--worlds=3"], "4 to 1000"), (["paper-drones", "--worlds=8"], "history")]
)
def test_an_export_of_a_wrong_size_is_refused(tmp_path, flags, cause):
    with pytest.raises(skybeam.InputError, match=f"--worlds.*{cause}"):
        skybeam.call("dataset", *flags, "--out", tmp_path / "examples.npz")
