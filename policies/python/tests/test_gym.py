import contextlib
import gc
import os
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import skybeam
from skybeam.gym import REWARDS, HandoffEnv

SHORT = {"duration": "1s", "drones.drone.count": 3}


def some_rule(observation):
    return observation.reshape(3, 3, 8)[:, 1:, 4].argmin(axis=1) ^ (observation[0] > 0.9)


def fly(env, seed):
    observation, _ = env.reset(seed=seed)
    steps, over = [], False
    while not over:
        observation, reward, terminated, over, info = env.step(some_rule(observation))
        assert not terminated
        assert observation in env.observation_space
        steps.append((observation, reward, info))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("downtown", {}),
        ("downtown", {"drones.drone.count": 1, "drones.drone.traffic": "video"}),
        ("hybrid", {}),
        ("rescue", {}),
    ],
)
def test_check_env(scenario, settings):
    with gymnasium.make("skybeam/Handoff-v0", scenario=scenario, set=settings) as env:
        check_env(env.unwrapped)


def test_a_backhaul_is_routed_but_earns_no_reward():
    with HandoffEnv("rescue", periods=5, set={"duration": "1s", "users.rescuer.count": 2}) as env:
        assert (env.drones, env.routes) == (["rescuer-0", "rescuer-1", "uav"], ["bs", "bs>ris", "bs>uav"])
        for action, carries in ([2, 2, 0], True), ([2, 2, 2], False):  # a relay can't feed itself
            env.reset(seed=1)
            steps = [env.step(action) for _ in range(10)]
            info = steps[-1][4]
            assert info["rewards"].shape == info["delivered_bits"].shape == (2,)
            assert 1000 * np.mean([step[1] for step in steps]) == pytest.approx(info["metrics"]["throughput_mbps"])
            assert (info["metrics"]["throughput_mbps"] > 0) == carries


def test_rewards_add_up_to_the_metrics_and_stay_out_of_the_observation():
    flights = {}
    for name in REWARDS:
        with HandoffEnv(reward=name, periods=5, set=SHORT) as env:
            flights[name] = fly(env, 4)
    metrics = flights["outage"][-1][2]["metrics"]
    means = {name: np.mean([reward for _, reward, _ in steps]) for name, steps in flights.items()}
    assert len(flights["outage"]) == 10
    assert 1000 * means["throughput"] == pytest.approx(metrics["throughput_mbps"])
    assert -means["outage"] == pytest.approx(metrics["outage_fraction"])
    assert -means["handoff_outage"] == pytest.approx(metrics["handoff_outage_fraction"])
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(flights["outage"], flights["throughput"], strict=True))


def test_steps_that_run_long_or_short_count_by_their_length(hover):
    """The agent's latency outlasts a step of 20 ms. Once attached, the link carries the cap of 8 b/s/Hz over 1 GHz."""
    with HandoffEnv(hover, reward="log_throughput", latency_s=0.05, set={"duration": "410ms"}) as env:
        env.reset(seed=1)
        steps, over = [], False
        while not over:
            _, reward, _, over, info = env.step(0)
            steps.append((info["step_s"], reward))
    lengths, rewards = np.array(steps).T
    assert lengths.sum() == pytest.approx(0.41)
    assert lengths[-3:].max() > 0.04
    assert rewards[-3:] == pytest.approx(lengths[-3:] / 0.02 * np.log10(8000) / 3, rel=0.01)


def test_a_reward_of_your_own_is_taken_as_it_is():
    with HandoffEnv(reward=lambda info: info["delivered_bits"], periods=15, set=SHORT) as env:  # the last step is short
        steps = fly(env, 4)
    assert sum(reward for _, reward, _ in steps) == pytest.approx(1e6 * steps[-1][2]["metrics"]["throughput_mbps"])


def test_an_agent_does_the_same_under_exec_which_knows_no_truth(script):
    with HandoffEnv(periods=2, latency_s=0.001, set=SHORT) as env:
        env.reset(seed=1)
        env.step([1, 1, 1])  # an abandoned episode leaves no mark
        metrics = fly(env, 4)[-1][2]["metrics"]
    agent = script("""
        act = lambda observation: observation.reshape(3, 3, 8)[:, 1:, 4].argmin(axis=1) ^ (observation[0] > 0.9)
        skybeam.Agent(act, periods=2, latency_s=0.001).serve()
    """)
    flown = skybeam.run(link=agent, seed=4, set=SHORT).metrics
    assert {name: figure for name, figure in flown.items() if figure is not None} == metrics


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="one of throughput"):
        HandoffEnv(reward="speed")
    with HandoffEnv(set=SHORT) as env:
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step([0, 0, 0])
        env.reset()
        for action in [0, 0], [0, 0, 2], [0, 0, -1], [0, 0, 0.5]:
            with pytest.raises(ValueError, match="a route from 0 to 1 for each of 3"):
                env.step(action)


def test_a_simulation_recovers_from_a_bad_beam(hover):
    with skybeam.Simulation(hover) as simulation:
        simulation.reset(1)
        with pytest.raises(skybeam.SkybeamError, match="chose route 9"):
            simulation.step([skybeam.Decision(use=skybeam.Beam(9, 0))])
        assert len(simulation.reset(1)) == 1


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")
def test_200_episodes_leave_nothing_behind(tmp_path, monkeypatch):
    def children():
        stats = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                stats.append((path.parent, path.read_text().rpartition(")")[2].split()[1]))
        return [folder for folder, parent in stats if parent == str(os.getpid())]

    def held():
        gc.collect()
        return children(), os.listdir("/proc/self/fd"), threading.active_count(), list(tmp_path.iterdir())

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    before = held()
    env = HandoffEnv(set=SHORT | {"duration": "40ms"})
    (server,) = children()
    files = os.listdir(server / "fd")
    for episode in range(200):
        fly(env, episode)
    assert os.listdir(server / "fd") == files
    env.close()
    assert held() == before
    HandoffEnv(set=SHORT).reset()  # one that is never closed
    assert held() == before
