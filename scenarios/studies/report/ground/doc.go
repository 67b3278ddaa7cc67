// Package ground gives what every map of a scenario needs: where the drones
// fly, and the buildings there as SVG paths or as prisms, of bounded size.
//
// Paths are in metres, with y north: draw them under a transform that turns y over.
package ground
