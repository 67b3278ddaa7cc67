// Package agent holds the policies that a reinforcement-learning agent directs. Each turns what a policy
// may see into a row of numbers for each node, and carries out a row of numbers in return.
//
//	handoff     a [Link] that is told each drone's route, and keeps the beams as track does
//	beam        a [Link] that is told which beams to probe and serve, and is otherwise position
//	trajectory  a [Trajectory] that is told velocities, and optionally facings, airtime and power
//
// The agent is an [Actor]: an environment of package env, another program under exec, or the network
// of the policy learned. All three meet the same code, so an agent flies exactly as it was trained.
package agent
