// Package episodes flies a scenario again and again for a learner in another
// process, and tells it the truth of how it did, for its rewards. The Python
// package's Simulation is the other end. The Gymnasium environments are in package env.
//
// The learner is a link policy that speaks the protocol of package external.
// Wherever it owes a line, it may also send one of two that exec refuses:
//
//	reset SEED  abandon the episode, if any, and start another with a greeting
//	truth       reply with each drone's totals so far
//
// A message without observations marks an episode's end. Questions may still be
// asked after it, and the truth then has the metrics too.
package episodes
