import contextlib
import copy
import gc
import multiprocessing
import os
import pickle
import signal
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import skybeam
from skybeam.gym import HandoffEnv, TrajectoryEnv

SHORT = {"duration": "1s", "drones.drone.count": 3}
TINY = {"duration": "300ms", "drones.drone.count": 2}
IDS = "skybeam/Handoff-v0", "skybeam/Beam-v0", "skybeam/Trajectory-v0"
needs_proc = pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")


def children():
    stats = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            stats.append((path.parent, path.read_text().rpartition(")")[2].split()[1]))
    return [folder for folder, parent in stats if parent == str(os.getpid())]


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
    ("task", "options"),
    [
        ("Handoff", {}),
        ("Handoff", {"set": {"drones.drone.count": 1, "drones.drone.traffic": "video"}}),
        ("Handoff", {"scenario": "hybrid"}),
        ("Handoff", {"scenario": "rescue"}),
        ("Beam", {}),
        ("Trajectory", {}),
        ("Trajectory", {"controls": ["facing", "airtime", "power"], "nearest": 9}),
    ],
)
def test_check_env(task, options):
    with gymnasium.make(f"skybeam/{task}-v0", render_mode="rgb_array", **options) as env:
        check_env(env.unwrapped)
        assert env.observation_space.shape == (len(env.unwrapped.nodes) * len(env.unwrapped.features),)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", IDS)
def test_a_vector_goes_as_gymnasiums_own_of_single_environments(name, mode):
    options = {"set": TINY, "periods": 2, "render_mode": "rgb_array"}
    ours = gymnasium.make_vec(name, 3, autoreset_mode=mode, workers=2, **options)
    theirs = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)

    def alike(a, b):
        if isinstance(a, dict):
            assert {key for key in a if a.get("_" + key, np.zeros(1)).any()} == {key for key in b if key[0] != "_"}
            for key in b:
                if key == "final_obs":
                    assert data_equivalence(list(a[key]), list(b[key]))
                else:
                    alike(a[key], b[key])
        else:
            np.testing.assert_array_equal(a, b)

    def both(method, *arguments, **keywords):
        a, b = (getattr(envs, method)(*arguments, **copy.deepcopy(keywords)) for envs in (ours, theirs))
        for mine, other in zip(a, b, strict=True):
            alike(mine, other)
        return a

    both("reset", seed=5)
    ours.action_space.seed(1)
    ends = 0
    for step in range(20):
        _, _, _, truncated, _ = both("step", ours.action_space.sample())
        ends += truncated.sum()
        if step == 0 or (mode is AutoresetMode.DISABLED and truncated.any()):  # the first puts them out of step
            both("reset", options={"reset_mask": truncated if step else np.array([False, True, False])})
    assert ends >= 6
    both("render")
    ours.close()
    theirs.close()


def test_a_copy_carries_on_from_the_middle_of_an_episode():
    envs = gymnasium.make_vec("skybeam/Trajectory-v0", 2, set=TINY)
    envs.reset(seed=1)
    for step in range(5):
        envs.step(envs.action_space.sample())
        if step == 1:
            envs.reset(options={"reset_mask": np.array([True, False])})
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(6):
        action = envs.action_space.sample()
        assert data_equivalence(envs.step(action), twin.step(action), exact=True)
    envs.close()
    twin.close()


@needs_proc
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_neither_holds_up_closing_nor_disturbs_its_parent():
    env = HandoffEnv(set=SHORT)
    env.reset(seed=1)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def child():
        theirs.send(env.step([1, 0, 1])[0])
        env.close()
        theirs.send(None)
        theirs.recv()

    (server,) = children()
    (fork := context.Process(target=child)).start()
    forked, _ = ours.recv(), ours.recv()
    assert np.array_equal(env.step([1, 0, 1])[0], forked)
    process = env._environments._process._child
    env.close()
    assert not server.exists()
    assert process.returncode == -signal.SIGKILL  # and so not after waiting
    ours.send(None)
    fork.join()


@needs_proc
def test_a_dead_process_raises_and_a_reset_starts_another():
    before = set(children())
    with TrajectoryEnv(set=TINY) as env:
        first, _ = env.reset(seed=1)
        (server,) = set(children()) - before
        os.kill(int(server.name), signal.SIGKILL)
        with pytest.raises(skybeam.SkybeamError, match=r"Trajectory-v0: .*status -9"):
            env.step([0, 0, 0])
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step([0, 0, 0])
        assert np.array_equal(env.reset(seed=1)[0], first)


def test_a_policy_that_fails_in_another_slot_raises(script):
    link = script("""
        class Brief(skybeam.LinkPolicy):
            def decide(self, seen):
                return skybeam.Decision(use=skybeam.Beam(9, 0)) if seen.now > 0.15 else None
        Brief().serve()
    """)
    with TrajectoryEnv(define={"brief": link}, set=TINY | {"policies.link": "brief"}) as env:
        env.reset(seed=1)
        env.step([0, 0, 0])
        with pytest.raises(skybeam.SkybeamError, match=r"environment 0: .*chose route 9"):
            env.step([0, 0, 0])


def test_stable_baselines_takes_an_environment_by_its_name():
    ppo = pytest.importorskip("stable_baselines3").PPO
    model = ppo("MlpPolicy", "skybeam/Handoff-v0", n_steps=8, batch_size=8, n_epochs=1).learn(8)
    assert model.get_env().get_images()[0].shape == (384, 384, 3)
    model.get_env().close()


def test_the_stable_baselines_vector_keeps_the_last_observation():
    pytest.importorskip("stable_baselines3")
    from skybeam.sb3 import VecEnv

    envs = VecEnv("skybeam/Trajectory-v0", 2, set=TINY)
    envs.seed(1)
    envs.reset()
    world, action = envs.reset_infos[1]["seed"], np.ones((2, 3))
    assert world >= 2**32
    with TrajectoryEnv(set=TINY) as env:
        env.reset(seed=world)
        for _ in range(3):
            observations, rewards, dones, infos = envs.step(action)
            last, reward, _, truncated, info = env.step(action[1])
            assert (rewards[1], dones[1], infos[1]["TimeLimit.truncated"]) == (np.float32(reward), truncated, truncated)
        assert infos[1]["metrics"] == info["metrics"]
        assert np.array_equal(infos[1]["terminal_observation"], last)
        assert np.array_equal(observations[1], env.reset(seed=envs.reset_infos[1]["seed"])[0])
    envs.close()


def test_learned_flies_an_agent_as_pytorch_does(tmp_path):
    ppo = pytest.importorskip("stable_baselines3").PPO
    import torch

    from skybeam import sb3

    options = {"periods": 2, "controls": ["facing"], "nearest": 2, "speed": 5, "operations": 1e5, "set": SHORT}
    envs = sb3.VecEnv("skybeam/Trajectory-v0", **options)
    with pytest.raises(ValueError, match="ReLU"):
        sb3.save(ppo("MlpPolicy", envs), tmp_path / "model")
    model = ppo("MlpPolicy", envs, seed=1, policy_kwargs={"activation_fn": torch.nn.ReLU})
    model.policy.action_net.weight.data *= 200  # so that it goes somewhere
    sb3.save(model, tmp_path / "model")
    envs.close()
    with TrajectoryEnv(**options) as env:
        (observation, _), over = env.reset(seed=3), False
        while not over:
            observation, _, _, over, info = env.step(model.predict(observation, deterministic=True)[0])
    flown = skybeam.run("escort", trajectory=f"learned:model={tmp_path / 'model'}", seed=3, set=SHORT).metrics
    hovered = skybeam.run("escort", seed=3, set=SHORT).metrics
    assert flown["energy_propulsion_j"] == pytest.approx(info["metrics"]["energy_propulsion_j"], rel=1e-6)
    assert flown["energy_propulsion_j"] != pytest.approx(hovered["energy_propulsion_j"], rel=1e-3)


def test_a_backhaul_is_routed_but_earns_only_the_others_mean():
    with HandoffEnv("rescue", periods=5, set={"duration": "1s", "users.rescuer.count": 2}) as env:
        assert (env.nodes, env.routes) == (["rescuer-0", "rescuer-1", "uav"], ["bs", "bs>ris", "bs>uav"])
        for action, carries in ([2, 2, 0], True), ([2, 2, 2], False):  # a relay can't feed itself
            env.reset(seed=1)
            steps = [env.step(action) for _ in range(10)]
            info = steps[-1][4]
            assert info["delivered_bits"].shape == (len(env.drones),) == (2,)
            assert info["rewards"][2] == pytest.approx(info["rewards"][:2].mean())
            assert 1000 * np.mean([step[1] for step in steps]) == pytest.approx(info["metrics"]["throughput_mbps"])
            assert (info["metrics"]["throughput_mbps"] > 0) == carries


def test_rewards_add_up_to_the_metrics_and_stay_out_of_the_observation():
    flights = {}
    for name in "throughput", "outage", "handoff_outage":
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


@pytest.mark.parametrize(
    ("kind", "slot", "rule"),
    [
        ("Beam", "link", "lambda seen: [[*(row[14:23] > 0), 4] for row in seen.reshape(3, -1)]"),
        ("Trajectory", "trajectory", "lambda seen: seen[:3] - 0.5"),
    ],
)
def test_the_other_agents_do_too(script, kind, slot, rule):
    with gymnasium.make(f"skybeam/{kind}-v0", scenario="escort", periods=2, set=SHORT) as env:
        (observation, _), over = env.reset(seed=4), False
        while not over:
            observation, _, _, over, info = env.step(eval(rule)(observation))
    agent = script(f"skybeam.Agent({rule}, task={kind.lower()!r}, periods=2).serve()")
    flown = skybeam.run("escort", seed=4, set=SHORT, **{slot: agent}).metrics
    assert {name: figure for name, figure in flown.items() if figure is not None} == info["metrics"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("skybeam.Agent(lambda seen: [0]).serve()", "an action of 1 numbers; give 3"),
        ("skybeam.Agent(lambda seen: [0, np.nan, 0]).serve()", 'route for "drone-1" is NaN'),
        ("skybeam.Agent(lambda seen: 0, periods=0).serve()", "periods is 0"),
        ("Pursuit(type('G', (Guide,), {'survey': want, 'choose': lambda *_: 5})).serve()", "chose route 5"),
    ],
)
def test_a_bad_agent_or_guide_fails_its_run(script, source, cause):
    start = "from skybeam.pursuit import *\ndef want(guide): guide.pursuer.contacts[0].wanted = True\n"
    with pytest.raises(skybeam.SkybeamError, match=cause):
        skybeam.run(link=script(start + source), set=SHORT)


def test_a_vectors_errors_name_the_environment_and_change_nothing():
    envs = gymnasium.make_vec("skybeam/Trajectory-v0", 3, set=TINY)
    envs.reset(seed=1)
    with pytest.raises(ValueError, match=r'Trajectory-v0: environment 2: the action\'s vy for "ris" is NaN'):
        envs.step([[0, 0, 0], [0, 0, 0], [0, np.nan, 0]])
    for action in np.zeros((2, 3)), np.zeros(9), np.zeros((3, 4)), [[0], [0, 0]], "up", None:
        with pytest.raises(ValueError, match=r"Trajectory-v0: .* give the shape \(3, 3\)"):
            envs.step(action)
    assert envs.step(np.zeros((3, 1, 3)))[4]["time_s"] == pytest.approx([0.1] * 3)
    envs.close()


def test_misuse_is_explained():
    with pytest.raises(ValueError, match=r"one of .*throughput"):
        HandoffEnv(reward="speed")
    with HandoffEnv(set=SHORT) as env:
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step([0, 0, 0])
        env.reset()
        with pytest.raises(ValueError, match=r"Handoff-v0: the action has the shape \(2,\); give the shape \(3,\)"):
            env.step([0, 0])
        for action in [0, 0, 2], [0, 0, -1], [0, 0, 0.5]:
            with pytest.raises(ValueError, match="a route from 0 to 1 for each of 3"):
                env.step(action)


def test_a_simulation_recovers_from_a_bad_beam(hover):
    with skybeam.Simulation(hover) as simulation:
        simulation.reset(1)
        with pytest.raises(skybeam.SkybeamError, match="chose route 9"):
            simulation.step([skybeam.Decision(use=skybeam.Beam(9, 0))])
        assert len(simulation.reset(1)) == 1


@needs_proc
def test_200_episodes_leave_nothing_behind(tmp_path, monkeypatch):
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
