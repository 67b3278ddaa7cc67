// Package shadows is a controller's memory of its site: where routes were lost, by direction from their panels.
// It is told only what probes have shown. Start at [Memory.Open]; [View.Cut], [View.Exit] and [View.Pass] teach it,
// and [View.Risk] and [View.Hope] ask it.
//
// # Edges
//
// A [View] holds the outlines of the shadows that a panel has from one place, as straight edges in azimuth and
// elevation. Azimuth is the world's, from east towards north. A crossing that no edge explains begins three: a wall at
// that azimuth, a roof of unknown slant, and the edge of something that was passing. A later crossing near one of
// them refines its place by a Kalman update, and drops the other two. A drone that passes an edge and stays clear
// counts against it, or shows where it ends: above a tower, or in front of it.
//
// # Trust
//
// The chance that an edge is there at the next crossing is
//
//	q = (hits + r)/(hits + misses + 1)
//
// where r is how often this view's new edges of that kind have been met a second time. Where shadows don't repeat, r
// falls, and new edges are kept but not acted on. Old crossings count for less, so a site that changes is learned again.
//
// # Risk
//
// With the clearances c₀ now and c₁ later, in standard deviations of the drone's place and the edge's, the chance of a cut between is
//
//	q·(Φ(c₀) − Φ(c₁))/(1 − q·(1 − Φ(c₀)))
//
// The divisor allows for the link being clear so far.
//
// # Limits
//
// A memory holds [MostViews] places of [MostEdges] edges each, and every call counts its operations. It has no clock, so it
// foretells a moving blocker only if that meets a drone at the same place each time.
package shadows
