package policies

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/sim"
)

// Validator says whether a link policy's decisions are valid. It keeps its own
// copy of what it needs of a site, which the policy can't reach.
type Validator struct{ routes []routeRules }

type routeRules struct {
	name     string
	beams    []int // by level
	elements int   // of its surface; 0 on a direct route
}

// NewValidator returns the validator for a site.
func NewValidator(site *Site) *Validator {
	validator := &Validator{routes: make([]routeRules, len(site.Routes))}
	for i, route := range site.Routes {
		rules := &validator.routes[i]
		if rules.name = route.Name; route.Relayed {
			rules.elements = route.Array.Elements()
		}
		for level := range route.Codebook.Levels() {
			rules.beams = append(rules.beams, route.Codebook.Coarser(level).Len())
		}
	}
	return validator
}

// CheckBeam says what is wrong with a beam, if anything.
func (r *Validator) CheckBeam(beam Beam) error {
	if beam.Route < 0 || beam.Route >= len(r.routes) {
		return fmt.Errorf("chose route %d, and there are 0 to %d", beam.Route, len(r.routes)-1)
	}
	route := &r.routes[beam.Route]
	if beam.Level < 0 || beam.Level >= len(route.beams) {
		return fmt.Errorf("chose level %d of route %s, which has 0 to %d", beam.Level, route.name, len(route.beams)-1)
	}
	if beams := route.beams[beam.Level]; beam.Index < 0 || beam.Index >= beams {
		return fmt.Errorf("chose beam %d of route %s, which has 0 to %d", beam.Index, route.name, beams-1)
	}
	if !(beam.Focus >= 0) {
		return fmt.Errorf("chose a focus of %v m; give a distance, or 0 for a plane wave", beam.Focus)
	}
	return nil
}

// CheckDecision says what is wrong with a decision, its probes apart, if anything.
func (r *Validator) CheckDecision(decision *Decision) error {
	switch err := decision.Cost.Check(); {
	case err != nil:
		return err
	case decision.Pause < 0 || decision.Pause > sim.Second:
		return fmt.Errorf("asked for a pause of %v; give 0s to 1s", decision.Pause)
	case decision.Phases != nil:
		return r.checkPhases(decision)
	case decision.Use:
		return r.CheckBeam(decision.Beam)
	}
	return nil
}

func (r *Validator) checkPhases(decision *Decision) error {
	if err := r.CheckBeam(Beam{Route: decision.Beam.Route}); err != nil {
		return err
	}
	switch route := &r.routes[decision.Beam.Route]; {
	case !decision.Use:
		return errors.New("gave phases without putting their route to use")
	case route.elements == 0:
		return fmt.Errorf("gave phases for route %s, which has no surface", route.name)
	case len(decision.Phases) != route.elements:
		return fmt.Errorf("gave %d phases for the %d elements of route %s", len(decision.Phases), route.elements, route.name)
	case slices.ContainsFunc(decision.Phases, notFinite):
		return errors.New("gave a phase that is not a finite number")
	}
	return nil
}

// Check says what is wrong with a pattern for so many users of a front end, if anything.
func (p *Pattern) Check(frontEnd FrontEnd, users int) error {
	if len(p.Phases) != frontEnd.Elements {
		return fmt.Errorf("gave %d phases for %d elements", len(p.Phases), frontEnd.Elements)
	}
	for element, phase := range p.Phases {
		if phase < Off || phase >= 1<<frontEnd.Bits {
			return fmt.Errorf("gave element %d the phase %d, and it has 0 to %d", element, phase, 1<<frontEnd.Bits-1)
		}
	}
	if p.Digital != nil && len(p.Digital) != frontEnd.Chains*users {
		return fmt.Errorf("gave a digital matrix of %d entries for %d chains and %d users", len(p.Digital), frontEnd.Chains, users)
	}
	power := 0.0
	for _, entry := range p.Digital {
		power += real(entry)*real(entry) + imag(entry)*imag(entry)
	}
	if notFinite(power) {
		return errors.New("gave a digital matrix whose power is not a finite number")
	}
	return p.Cost.Check()
}

// Check says what is wrong with a cost, if anything.
func (c Cost) Check() error {
	if c.Operations < 0 || notFinite(c.Operations) {
		return fmt.Errorf("counted %v operations; give a finite number, 0 or more", c.Operations)
	}
	if c.Latency < 0 {
		return fmt.Errorf("stated a latency of %v; give 0 or more", c.Latency)
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// CheckManoeuvres says what is wrong with a trajectory policy's decision for some fliers, if anything.
func CheckManoeuvres(fliers []Flier, manoeuvres []Manoeuvre, cost Cost) error {
	for i, m := range manoeuvres {
		switch name := fliers[i].Name; {
		case notFinite(r3.Norm2(m.Velocity)):
			return fmt.Errorf("gave %q the velocity [%v, %v, %v]; give finite numbers of metres a second", name, m.Velocity.X, m.Velocity.Y, m.Velocity.Z)
		case notFinite(r3.Norm2(m.Facing)):
			return fmt.Errorf("gave %q the facing [%v, %v, %v]; give a direction in finite numbers, or none", name, m.Facing.X, m.Facing.Y, m.Facing.Z)
		case fliers[i].Kind == FlyingDrone && m.Facing != r3.Vec{}:
			return fmt.Errorf("gave the drone %q a facing, though its panels point by themselves; give it none", name)
		}
	}
	return cost.Check()
}
