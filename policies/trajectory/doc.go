// Package trajectory holds the built-in trajectory policies, which fly the nodes whose mobility is controlled.
//
// [Hover] and [Circle] ignore the links. [Follow] and [Plan] are one search with two horizons, which starts in
// search.go. Each flier has a goal. Every period the search tries other goals for one flier after another, works
// out the course to each (course.go), and keeps the goal whose course has the best outlook (outlook.go) over some
// stages ahead (stage.go). That rests on where the drones are expected to be (track.go), and on the chance that each
// hop is clear (sight.go). A course pays for coming near others (neighbours.go), and for its power (energy.go).
package trajectory
