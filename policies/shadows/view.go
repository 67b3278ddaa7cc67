package shadows

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// View holds the edges of the shadows that a panel has from one place.
type View struct {
	memory    *Memory
	panel     r3.Vec
	edges     []edge
	crossings int
	// repeats tells, for each kind, how often an edge that had been met once was there the next time.
	repeats [kinds]tally
	// exits tells how often a drone came out of a shadow at an edge that was trusted.
	exits tally
	// abrupt tells how often a route was lost with no fade to warn of it.
	abrupt tally
}

// tally counts outcomes, the older ones for less.
type tally struct {
	Yes float64 `json:"yes"`
	No  float64 `json:"no"`
}

func (t *tally) add(yes bool) {
	const kept = 0.95
	if t.Yes, t.No = kept*t.Yes, kept*t.No; yes {
		t.Yes++
	} else {
		t.No++
	}
}

// chance returns the share of yes, with a prior that counts for some outcomes.
func (t tally) chance(prior, weight float64) float64 {
	return (t.Yes + weight*prior) / (t.Yes + t.No + weight)
}

const (
	scanOperations    = 25 // for each edge of the view
	weighOperations   = 80 // for each that is near
	trusted           = 0.75
	doubtful          = 0.25 // an edge that is trusted less is kept, but not acted on
	forgotten         = 0.15
	plausible         = 3 // standard deviations
	firstRepeatWeight = 2
)

// firstRepeats is the prior of [View.repeats]. Drones mostly fly level, so they mostly meet walls.
var firstRepeats = [kinds]float64{leftWall: 0.75, rightWall: 0.75, roof: 0.3, underside: 0.05, passing + leftWall: 0.5, passing + rightWall: 0.5, passing + roof: 0.5, passing + underside: 0.5}

// trust returns the chance that an edge is there at the next crossing.
func (v *View) trust(e *edge) float64 {
	return tally{e.Hits, e.Misses}.chance(v.repeats[e.Kind].chance(firstRepeats[e.Kind], firstRepeatWeight), 1)
}

func (v *View) scan(sights int) {
	v.memory.Operations += float64(scanOperations * sights * len(v.edges))
}

// Cut takes in that a route was clear at one sight, and lost by the next.
func (v *View) Cut(lit, lost Sight) {
	v.abrupt.add(true)
	v.cross(lit, lost, false)
}

// Fade takes in that a route grew weak before it was lost. That is warning enough, so no edge is kept.
func (v *View) Fade() { v.abrupt.add(false) }

// Exit takes in that a route was lost at one sight, and clear by the next.
func (v *View) Exit(lost, lit Sight) {
	if v.abrupt.chance(1, 1) > 0.5 {
		v.cross(lit, lost, true)
	}
}

func (v *View) cross(lit, lost Sight, leaving bool) {
	v.scan(3)
	v.crossings++
	middle := lit
	middle.Azimuth = turn(lit.Azimuth + turn(lost.Azimuth-lit.Azimuth)/2)
	middle.Elevation = (lit.Elevation + lost.Elevation) / 2
	// A crossing lies anywhere in its step, and its ends are known only as well as the drone's place.
	step := func(e *edge) (length, deviation float64) {
		from, _, scale := e.angles(&lit)
		to, _, _ := e.angles(&lost)
		length = scale * (from - to)
		return length, math.Sqrt(length*length/12 + lit.Doubt*lit.Doubt)
	}
	// An edge is met in proportion to how squarely the drone flies at it.
	flown := math.Hypot(lit.level*turn(lost.Azimuth-lit.Azimuth), lit.Range*(lost.Elevation-lit.Elevation))
	const newEdges = 0.03 // per metre: the density that a known edge must beat
	best, most := -1, newEdges
	for i := range v.edges {
		e := &v.edges[i]
		p, reaches := e.locate(&middle)
		if length, _ := step(e); reaches && length > 0 {
			v.memory.Operations += weighOperations
			variance := p.deviation*p.deviation + length*length/12
			if density := v.trust(e) * length / flown * math.Exp(-p.clearance*p.clearance/(2*variance)) / math.Sqrt(2*math.Pi*variance); density > most {
				best, most = i, density
			}
		}
	}
	if leaving {
		v.exits.add(best >= 0 && v.trust(&v.edges[best]) > trusted)
	}
	if best >= 0 {
		e := &v.edges[best]
		p, _ := e.locate(&middle)
		_, deviation := step(e)
		v.confirm(e, &middle, p, deviation)
		return
	}
	// One crossing can't tell a wall from a roof, or either from something that was passing, so it begins one of each.
	const glancing = 0.05
	var steepest edge
	longest := 0.0
	for k := range passing {
		e := newEdge(k, &middle, 0, 0)
		if length, deviation := step(&e); length > glancing*flown {
			if v.add(newEdge(k, &middle, deviation, v.crossings)); length > longest {
				steepest, longest = newEdge(passing+k, &middle, deviation, v.crossings), length
			}
		}
	}
	if longest > 0 && !leaving {
		v.add(steepest)
	}
}

// confirm updates an edge that has been met again, and drops the others that its first crossing began.
func (v *View) confirm(e *edge, s *Sight, p place, deviation float64) {
	if e.Hits == 0 && e.Misses == 0 {
		v.repeats[e.Kind].add(true)
	}
	e.hit(s, p, deviation)
	origin := e.Origin
	v.edges = slices.DeleteFunc(v.edges, func(other edge) bool { return other.Origin == origin && other.Hits == 0 })
}

// add makes room by dropping the least trusted edge, the oldest first.
func (v *View) add(e edge) {
	if len(v.edges) == MostEdges {
		v.scan(1)
		worst := slices.Index(v.edges, slices.MinFunc(v.edges, func(a, b edge) int { return cmp.Compare(v.trust(&a), v.trust(&b)) }))
		v.edges = slices.Delete(v.edges, worst, worst+1)
	}
	v.edges = append(v.edges, e)
}

// Pass takes in that a route was clear at two sights in a row, which counts against every edge between them.
func (v *View) Pass(from, to Sight) {
	v.scan(2)
	missed := false
	for i := range v.edges {
		e := &v.edges[i]
		now, reaches := e.locate(&to)
		if !reaches {
			continue
		}
		// The line that is crossed lies so deep in the shadow that a true edge would have been met.
		then, _ := e.locate(&from)
		depth := -plausible * now.deviation
		inside := now.clearance < depth
		if inside != (then.clearance < depth) && (inside || e.Kind < passing) && math.Abs(then.clearance-now.clearance) < now.scale { // not round the back
			if e.Hits == 0 && e.Misses == 0 {
				v.repeats[e.Kind].add(false)
			}
			e.miss(&to, now)
			missed = true
		}
	}
	if missed {
		v.edges = slices.DeleteFunc(v.edges, func(e edge) bool { return e.Misses > 0 && v.trust(&e) < forgotten })
	}
}

func normal(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// Risk returns the chance that a route that is clear at one sight is cut on the way to another.
func (v *View) Risk(from, to Sight) float64 { return v.hazard(from, to, 1) }

// Hope returns the chance that a route that is lost at one sight clears on the way to another.
func (v *View) Hope(from, to Sight) float64 { return v.hazard(from, to, -1) }

// hazard returns the greatest chance of meeting an edge from one side, given that it has not been met so far.
func (v *View) hazard(from, to Sight, side float64) (risk float64) {
	v.scan(2)
	for i := range v.edges {
		e := &v.edges[i]
		then, reaches := e.locate(&to)
		if then.clearance *= side; !reaches || then.clearance > plausible*then.deviation || v.trust(e) < doubtful {
			continue
		}
		now, _ := e.locate(&from)
		if now.clearance *= side; now.clearance < -plausible*now.deviation || now.clearance <= then.clearance {
			continue
		}
		v.memory.Operations += weighOperations
		trust, ahead := v.trust(e), normal(now.clearance/now.deviation)
		risk = max(risk, trust*(ahead-normal(then.clearance/then.deviation))/(1-trust*(1-ahead)))
	}
	return risk
}

// Clearance returns that from the nearest trusted edge of a building, in metres at the drone, or +Inf if there is none.
func (v *View) Clearance(s Sight) float64 {
	v.scan(1)
	clearance := math.Inf(1)
	for i := range v.edges {
		e := &v.edges[i]
		if p, reaches := e.locate(&s); reaches && e.Kind < passing && math.Abs(p.clearance) < math.Abs(clearance) && v.trust(e) > trusted {
			clearance = p.clearance
		}
	}
	return clearance
}

// Hidden reports whether a route that is lost will stay so on the way from one sight to another: the nearest edge
// ahead is a trusted way out and is still far, and the drones have mostly come out at such edges.
func (v *View) Hidden(from, to Sight) bool {
	const mostly = 0.7
	if v.exits.chance(0.5, 1) < mostly {
		return false
	}
	v.scan(2)
	steps, wayOut := math.Inf(1), false
	for i := range v.edges {
		e := &v.edges[i]
		then, reaches := e.locate(&to)
		if !reaches || v.trust(e) < doubtful {
			continue
		}
		now, _ := e.locate(&from)
		if margin := plausible * then.deviation; max(now.clearance, then.clearance) > -margin && min(now.clearance, then.clearance) < margin {
			return false
		}
		if ahead := now.clearance / (now.clearance - then.clearance); ahead > 0 && ahead < steps {
			steps, wayOut = ahead, now.clearance < 0 && v.trust(e) > trusted
		}
	}
	return wayOut
}
