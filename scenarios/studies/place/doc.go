// Package place finds where stations and surfaces should be. Start with [New] and [Study.Run].
//
// Link budgets draw up a shortlist (see [siting]). Closed-loop runs then choose from it, on seeds
// of the search's own, and the choice is reported on the scenario's seeds, which decide nothing.
// Every layout is flown as a scenario with some keys set, and those keys are what is written.
package place
