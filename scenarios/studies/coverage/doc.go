// Package coverage maps the best route and its SNR over a city at one height.
//
// Each cell holds the link budget of [world.Budgeter] at its centre: the
// main path with ideal pointing, at the carrier, with no interference.
// Nodes are where they start. [NewMap] makes a [Map], [Map.SVG] draws it, and
// [Map.CSV] and [Map.GeoJSON] write its cells.
package coverage
