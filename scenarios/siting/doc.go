// Package siting searches for the positions and facings of stations and surfaces by link budgets alone.
// Start with [New] and [Search.Best].
//
// It samples where the terminals go, and gives each sample the rate of its best route, with no interference.
// The nodes point ideally, and a terminal from where its navigation puts it. Each node that may move is tried at
// every site of a grid, and the best sites are refined by a compass search. Several nodes move one at a time, twice over.
//
// A link budget overstates what a place close to the drones is worth, as beams are harder to hold
// there. [Search.Shortlist] therefore offers places at several distances, for runs to choose among.
//
// Results don't depend on the number of workers.
package siting
