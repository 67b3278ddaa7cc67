import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import skybeam

MOVING = {"model": "path", "points": [[120, 0, 85], [120, 30, 85]], "speed": "5m/s"}
RELAYS = Path(__file__).parents[3] / "cli" / "testdata" / "relays.yaml"


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("downtown", {"duration": "10s"}),
        ("downtown", {"duration": "3s", "seed": 2, "stations.bs.oversampling": 1, "surfaces.ris.oversampling": 1}),
        ("downtown", {"duration": "3s", "seed": 3, "surfaces.ris.mobility": MOVING, "drones.drone.traffic": "video"}),
        ("downtown", {"duration": "2s", "seed": 4, "stations.bs.array.rows": 1, "control.period": "coherence"}),
        ("hybrid", {"duration": "2s"}),
        ("rescue", {"duration": "11s", "users.rescuer.count": 2}),
        (RELAYS, {}),
        (RELAYS, {"seed": 2, "radio.direction": "uplink"}),
        ("swarm", {"duration": "100ms"}),
    ],
)
def test_track_in_python_gives_the_metrics_of_the_built_in_one(examples, scenario, settings):
    built_in = skybeam.run(scenario, link="track", set=settings)
    twin = skybeam.run(scenario, link=skybeam.program(examples / "track.py"), set=settings)
    assert twin.metrics == pytest.approx(built_in.metrics, rel=1e-9)


def test_the_short_link_policy_holds_a_link(examples, hover):
    assert skybeam.run(hover, link=skybeam.program(examples / "nearby.py")).metrics["outage_fraction"] < 0.1


def test_the_short_precoder_beats_random(examples):
    precoders = ["random", skybeam.program(examples / "cophase.py")]
    table = skybeam.compare("hybrid", precoders=precoders, seeds=2, set={"duration": "500ms"})
    random, mine = table.loc["throughput_mbps", "mean"]
    assert mine > 1.5 * random


def means(script, folder, metric, slot):
    subprocess.run([sys.executable, script, folder], check=True)
    return pd.read_csv(folder / "comparison.csv", index_col=["metric", slot]).loc[metric, "mean"]


def test_the_tutorial_learns_a_precoder(examples, tmp_path):
    pytest.importorskip("torch")
    throughput = means(examples / "tutorial.py", tmp_path, "throughput_mbps", "precoder")
    assert throughput["mine"] > max(2 * throughput["random"], 0.6 * throughput["matched"])


def test_the_environment_can_be_learned_in(examples, tmp_path):
    outage = means(examples / "handoff.py", tmp_path, "outage_fraction", "link")
    assert outage["learned"] < outage["direct-only"] / 3


def test_ppo_trains_and_its_agent_flies(examples, tmp_path):
    pytest.importorskip("stable_baselines3")
    subprocess.run([sys.executable, examples / "ppo.py", tmp_path, "2500", "2"], check=True)
    table = pd.read_csv(tmp_path / "comparison.csv", index_col=["metric", "trajectory"])
    throughput = table.loc["throughput_mbps", "mean"]
    assert throughput["ppo"] != throughput["hover"]
    assert throughput["ppo"] == pytest.approx(throughput["hover"], rel=0.1)


def test_the_short_scheduler_spans_round_robin_to_max_min(examples, hover):
    drones = [{"name": f"at{x}", "mobility": {"model": "fixed", "position": [x, 0, 40]}} for x in (100, 600)]
    mine = [skybeam.program(examples / "alpha_fair.py", alpha) for alpha in (1, 1e6)]
    schedulers = ["round-robin", "max-min:power=false", *mine]
    table = skybeam.compare(hover, links=["oracle"], schedulers=schedulers, seeds=1, set={"drones": drones})
    worst = table.loc["worst_throughput_mbps", "mean"].tolist()
    assert worst[2:] == pytest.approx(worst[:2], rel=0.01)
    assert worst[1] > 1.2 * worst[0]


def test_the_short_trajectory_policy_finds_a_better_spot(examples):
    trajectories = ["hover", skybeam.program(examples / "uphill.py")]
    settings = {"surfaces.ris.mobility.start": [120, 0, 85]}  # where downtown has it
    table = skybeam.compare("escort", trajectories=trajectories, seeds=2, set=settings)
    hover, mine = table.loc["shadowed_throughput_mbps", "mean"]
    assert mine > 1.05 * hover
