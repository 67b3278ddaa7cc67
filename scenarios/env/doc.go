// Package env steps many reinforcement-learning environments at once. The Python package's skybeam.gym is the other end.
//
// Each episode is one run of a scenario, in which a policy of package agent is a coroutine: it hands out an observation,
// and the run stands still until it has an action. Environments share nothing but the scenario, so an episode
// depends on its seed and actions alone. Rewards come from the truth, which no observation holds.
//
// Start at [Open] and [Vector.Step]. [Serve] offers them over a pipe.
package env
