// Package link works out what a link carries at an instant: its SINR over the band,
// with other cells' interference, behind any of a station's front ends.
//
// Start with [Scratch.Evaluate]. It reads the [Medium], and writes only to its
// scratch space, to the [Group] that it is given and to the channel caches of
// the terminals that it looks at, so groups may be evaluated in any order.
// After [Scratch.BeginFrame] they may be evaluated at once, and a large run's are interpolated.
// It knows nothing of airtime, timers or policies' decisions.
//
// A new front end belongs here, as a [FrontEnd] with its keys in frontend.go.
package link
