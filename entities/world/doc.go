// Package world is what exists whatever any policy does: nodes with their panels,
// the routes through them, sight lines, channels and the link budget.
//
// A [World] is a function of its [Plan], a seed and time. Reading it fills caches
// and changes no result, so whoever needs only geometry builds one with [New], and no run.
//
// Start with [Route]. Its hops lead from a station, directly or by way of surfaces,
// to a [Terminal], and [BeamPair.Point] sets their panels up for an evaluation.
// A new kind of surface belongs here: its keys in spec.go, its panels in
// surface.go and beams.go, and its gain in budget.go.
package world
