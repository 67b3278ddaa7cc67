// Package airframe is the physics of a multirotor and of the wind that it flies in.
//
// A [Spec] is the keys of an airframe in a scenario, and gives an [Airframe]: its
// limits, and the tilt and power that a motion takes. A [Wind] gives a mean
// velocity, and [Gusts] about it.
//
// Everything is in SI units and radians, with x east, y north and z up. A vector
// called air is the flier's velocity through the air: its own less the wind's.
package airframe
