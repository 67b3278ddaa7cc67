// Package learned registers the trajectory policy learned: an agent that was trained in the environment
// Trajectory-v0, and is run here with no Python. It sees what it saw there, through package agent.
//
// One network maps a flier's row of the observation to its row of the action, so a model fits any number of fliers.
// The twin has a rule in its place, which flies up the slope of the flier's benefit.
package learned
