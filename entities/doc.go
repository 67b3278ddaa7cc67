// Package entities wires a run together from its layers, and drives its frames.
// [NewNetwork] builds it from a [Plan] on any [sim.Scheduler].
//
// Each layer is a package with one job, and imports only those below it:
//
//	score     samples, outage causes, the best beam, energy, traces
//	control   observations, the processor, commands, the oracle
//	handover  first access, changes of route, link failure
//	mac       schedulers, airtime, turns on a surface, probes
//	traffic   sources and bearers
//	link      SINR, interference, front ends
//	world     nodes, panels, routes, sight lines, the link budget
//
// frame.go is the plain frame, and batch.go the same for several workers or many terminals.
// docs/model/loop.md states the rules, and docs/architecture.md follows a probe through the layers.
package entities
