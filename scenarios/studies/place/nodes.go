package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// node is a station or a surface, with the keys that move it.
type node struct {
	name     string
	key      string // of its entry, such as surfaces.0
	station  bool
	platform *world.Platform
	hovers   bool
	flight   mobility.Model
}

func nodesOf(s *scenarios.Scenario) (nodes []node) {
	for i, n := range s.Plan.Stations {
		nodes = append(nodes, node{n.Name, fmt.Sprint("stations.", i), true, &n.Spec.Platform, n.Spec.Mounting() != world.OnWall, n.Flight})
	}
	for i, n := range s.Plan.Surfaces {
		nodes = append(nodes, node{n.Name, fmt.Sprint("surfaces.", i), false, &n.Spec.Platform, n.Spec.Mounting() != world.OnWall, n.Flight})
	}
	return nodes
}

// nodesCalled returns the nodes of some names, stations first, as surfaces are placed for them.
func nodesCalled(s *scenarios.Scenario, names []string) ([]node, error) {
	all := nodesOf(s)
	var known []string
	for _, n := range all {
		known = append(known, n.name)
	}
	if len(names) == 0 {
		return nil, options.Faultf("", 0, "--move: name what to move, from %s", strings.Join(known, ", "))
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, options.Faultf("", 0, "--move: %s has no station or surface %q; use one of %s", s.Name, name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(n node) bool { return !slices.Contains(names, n.name) }), nil
}

// positionKeys has the key that says where a node is, for each mobility that has one.
var positionKeys = map[string]string{"fixed": "mobility.position", "controlled": "mobility.start"}

func (n *node) positionKey() string {
	if n.platform.Mobility == nil {
		return "position"
	}
	return positionKeys[n.platform.Mobility.Name]
}

// mover says where the node may go: on the supports that were asked for, or else on those that fit its mount.
func (n *node) mover(settings *Settings) (siting.Mover, error) {
	m := siting.Mover{Name: n.name, On: settings.On, KeepFacing: settings.KeepFacing}
	if len(m.On) == 0 {
		if m.On = []siting.Support{siting.Roof, siting.Pole}; n.hovers {
			m.On = []siting.Support{siting.Air}
		}
	}
	if flight := n.platform.Mobility; flight != nil {
		if n.positionKey() == "" {
			return m, options.Faultf("", 0, "--move: %q flies by the model %s, and so has no one place; give it a position, or leave it out", n.name, flight.Name)
		}
		if !slices.Contains(m.On, siting.Air) {
			return m, options.Faultf("", 0, "--on: %q has a mobility, and so can only hover; add air, or give it a position", n.name)
		}
		if m.On = []siting.Support{siting.Air}; mobility.IsControlled(n.flight) {
			m.Within = new(mobility.Bounds(n.flight))
		}
	}
	return m, nil
}

// assignments returns each key=value that puts the node in a pose.
func (n *node) assignments(pose siting.Pose, turned bool) (set []string) {
	assign := func(key, format string, args ...any) {
		set = append(set, n.key+"."+key+"="+fmt.Sprintf(format, args...))
	}
	if pose.On == "" {
		return nil
	}
	assign(n.positionKey(), "[%.10g, %.10g, %.10g]", pose.Position.X, pose.Position.Y, pose.Position.Z)
	if turned {
		assign("facing", "{azimuth: %gdeg, elevation: %gdeg}", pose.Azimuth, pose.Elevation)
	}
	switch hovers, usual := pose.On == siting.Air, options.Defaults[world.Platform](); {
	case hovers && !n.hovers:
		assign("mount", "%s", world.OnGimbal)
	case !hovers && n.hovers:
		assign("mount", "%s", world.OnWall)
		if n.platform.Airframe != nil {
			assign("airframe", "null")
		}
		if n.platform.Wobble != usual.Wobble {
			assign("wobble", "{attitude: 0deg, position: 0m}")
		}
		if n.platform.Navigation != usual.Navigation {
			assign("navigation", "{level_error: null, height_error: null, correlation: null}")
		}
	}
	return set
}
