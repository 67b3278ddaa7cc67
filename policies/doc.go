// Package policies defines the slots that a policy can fill, and their
// registries. A [Link] picks routes and beams from probes and position
// reports; a [Precoder] sets the phases of a transmitting surface; a
// [Trajectory] flies the nodes whose mobility is controlled; a [Scheduler]
// shares a station's airtime and power.
//
// A policy is one instance a run. It is handed all that is due at one instant,
// states the cost of each decision, and is closed at the end. It sees only what
// a real controller would, and must depend on nothing else: not the wall
// clock, not map order, and no randomness but streams of the seed that it is given.
//
// The built-in policies are in sub-packages, and policies/all imports them.
package policies
