// Package replay reads traces. [Open] gives a [Trace], which streams its
// records into any sink, gives back its scenario, is analysed with no
// simulation, and flies its world again under other policies.
//
// An [Explainer] says why links were lost, from the records of a trace or of a live run. explain.go cuts them into outages,
// steps.go keeps what happened in each, scenery.go and blockers.go find what was in the way, and narrate.go and sentences.go give the words.
//
// Before a trace is flown again, its world is checked. Flights and blockage are compared over the
// whole run, to a micrometre and a microsecond. Wobble, fading, traffic, navigation errors and link
// budgets are compared at four instants for up to 64 drones, to one part in a million, which allows
// for another CPU's rounding.
package replay
