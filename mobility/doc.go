// Package mobility says where a drone or a flying surface is at any instant.
//
// A [Config] is a model's keys in a scenario. Loading it, once, gives a [Model]
// that all runs share, and each flier takes a [Track] from that: a chain of
// straight legs, each at a constant velocity. A [Shake] adds small, quick
// motion about the track.
//
// Tracks and shakes are functions of a seed, a name and the time, so looking at
// one never changes it. Positions are in metres, with x east, y north and z up
// from the ground.
//
// A [Controlled] flier has no path of its own: its [Autopilot] flies a log of
// [Commands], and its tracks are functions of that log too.
//
// # Grid walk
//
// This is the walk of the drone paper. A drone starts at a random free point, heading along +x.
// Each step takes it to the next grid point onward along x, or either way along y or z. If a step
// would leave the grid or meet a building, the drone hovers for that step instead. If that step was
// along x, it then turns round.
//
// # Gauss-Markov
//
// Speed, heading and pitch start in their stationary distributions.
// The mean pitch is 0, and each drone draws its own
// mean heading. A drone reflects off the sides of the box and reverses at a building, which keeps
// its position uniform over the free space. speed_deviation may be at most half the mean, so that
// the speed is seldom negative. When it is, the drone flies backwards.
//
// # Logged attitude
//
// A panel's pointing makes up for the heading and for a steady tilt, so only the quick part of the
// attitude is sway. skybeam takes the mean attitude over a window centred on each instant, and
// turns the panel by the difference from that mean. Under a window w, a rocking of period p keeps
// the share 1 − sin(πw/p)/(πw/p) of its amplitude. That is all of it at p = w, and 36% at p = 2w.
//
// The default window of 3 s is an assumption, taken from the longest period of a measured hover. A
// shorter window stands for a quicker gimbal. A note gives the RMS of the resulting sway, to set
// beside wobble.attitude.
package mobility
