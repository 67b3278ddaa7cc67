"""Train PPO to fly escort's surface, and compare it on unseen seeds: python ppo.py [FOLDER [STEPS [SEEDS]]]"""

import sys
from pathlib import Path

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import skybeam
from skybeam import sb3

folder, steps, seeds = [*sys.argv[1:], *["ppo", "200000", "100"][len(sys.argv) - 1 :]]
Path(folder).mkdir(parents=True, exist_ok=True)
torch.set_num_threads(1)  # the network is tiny

# Ideal beams and long frames are quick. The logarithm makes outage dear, and the baseline takes out the world's noise.
options = {"scenario": "escort", "periods": 5, "speed": 8, "reward": "log_throughput", "baseline": "hover"}
envs = sb3.VecEnv("skybeam/Trajectory-v0", 32, set={"policies.link": "oracle", "frame": "100ms"}, **options)
model = PPO(
    "MlpPolicy",
    VecNormalize(envs, norm_obs=False, gamma=0.9),
    learning_rate=lambda left: 1e-3 * left,
    n_steps=40,
    batch_size=320,
    n_epochs=4,
    gamma=0.9,
    gae_lambda=0.8,
    policy_kwargs={"activation_fn": torch.nn.ReLU, "log_std_init": -1},
    seed=0,
)
sb3.save(model.learn(int(steps)), agent := Path(folder, "agent.safetensors"))
envs.close()

arms, mine = ["hover", "follow", "ppo"], {"ppo": f"learned:model={agent}"}
table = skybeam.compare("escort", trajectories=arms, define=mine, seeds=int(seeds))
table.to_csv(Path(folder, "comparison.csv"))
print(table.loc[["shadowed_throughput_mbps", "outage_fraction"], ["trajectory", "mean", "difference", "p_holm"]])
