// Package trajectory holds the built-in trajectory policies, which fly the nodes whose mobility is controlled.
//
// [Hover] and [Circle] ignore the links. [Follow] and [Plan] are one search with two horizons, which starts in
// search.go. Each flier has a goal. Every period the search tries other goals for one flier after another, works
// out the course to each (course.go), and keeps the goal whose course has the best outlook (outlook.go). That rests
// on where the drones are expected to be (track.go), and on the chance that each hop is clear (sight.go).
package trajectory
