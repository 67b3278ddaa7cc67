package shadows

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// Sight is where a drone is, as a panel sees it. The angles are the world's, so a panel may turn.
type Sight struct {
	Azimuth, Elevation float64 // radians
	Range              float64 // metres
	// Doubt is the standard deviation of the drone's place across the line, along one axis, in metres.
	Doubt float64

	level float64 // the range along the ground
}

// Look returns the sight from a panel to a drone.
func Look(panel, drone r3.Vec, doubt float64) Sight {
	const least = 0.01 // metres, which keeps every quotient finite
	line := r3.Sub(drone, panel)
	level := max(least, math.Sqrt(line.X*line.X+line.Y*line.Y))
	return Sight{math.Atan2(line.Y, line.X), math.Atan2(line.Z, level), math.Sqrt(level*level + line.Z*line.Z), max(least, doubt), level}
}

// kind says on which side of an edge its shadow lies.
type kind int

const (
	leftWall  kind = iota // the shadow is at lesser azimuths
	rightWall             // at greater azimuths
	roof                  // below
	underside             // above
	// passing, added to any of those, marks the shadow of something that moves. It is
	// expected only of a drone that comes to the same place again, and from the same side.
	passing
	kinds = 2 * passing
)

func (k kind) upright() bool { return k%passing < roof }

// sign is that of the angle's change on the way out of the shadow.
func (k kind) sign() float64 { return float64(1 - 2*(k&1)) }

// edge is a straight piece of a shadow's outline, in azimuth and elevation.
type edge struct {
	Kind kind `json:"kind"`
	// The direction of the first crossing.
	Azimuth   float64 `json:"azimuth"`
	Elevation float64 `json:"elevation"`
	// At the angle x along it, the edge lies Shift + Slope·x towards the clear from that crossing.
	Shift         float64 `json:"shift"`
	Slope         float64 `json:"slope"`
	ShiftVariance float64 `json:"shift_variance"`
	SlopeVariance float64 `json:"slope_variance"`
	Covariance    float64 `json:"covariance"`
	// It has been met between the angles First and Last along it, and no nearer than the range Nearest.
	First   float64 `json:"first"`
	Last    float64 `json:"last"`
	Nearest float64 `json:"nearest"`
	// It has been missed beyond those, at the angles Before and After and at the range Short.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Short  float64 `json:"short"`
	// The later crossings that found it and that didn't, of which the older count for less.
	Hits   float64 `json:"hits"`
	Misses float64 `json:"misses"`
	// Origin numbers the crossing that began it, which may have begun another.
	Origin int `json:"origin"`
}

// place is a sight as one edge has it.
type place struct {
	along     float64 // radians
	clearance float64 // metres at the drone; negative in the shadow
	deviation float64 // of the clearance
	scale     float64 // metres at the drone for a radian across the edge
}

func turn(angle float64) float64 {
	switch {
	case angle > math.Pi:
		return angle - 2*math.Pi
	case angle < -math.Pi:
		return angle + 2*math.Pi
	}
	return angle
}

// angles returns how far a sight is from the first crossing, towards the clear and along the edge.
func (e *edge) angles(s *Sight) (across, along, scale float64) {
	round, up := turn(s.Azimuth-e.Azimuth), s.Elevation-e.Elevation
	if e.Kind.upright() {
		return e.Kind.sign() * round, up, s.level
	}
	return e.Kind.sign() * up, round, s.Range
}

func (e *edge) variance(along float64) float64 {
	return max(0, e.ShiftVariance+along*(2*e.Covariance+along*e.SlopeVariance))
}

// locate reports false where the edge isn't thought to reach.
func (e *edge) locate(s *Sight) (place, bool) {
	const levelReach = 0.1 // radians past its last crossing. A wall reaches on until it is missed.
	across, along, scale := e.angles(s)
	p := place{along, scale * (across - e.Shift - e.Slope*along), math.Sqrt(scale*scale*e.variance(along) + s.Doubt*s.Doubt), scale}
	if e.Kind >= passing {
		const sameCourse = 1.5 // metres
		return p, math.Abs(along)*s.Range < sameCourse && math.Abs(s.Range-e.Nearest) < sameCourse+s.Doubt
	}
	reaches := along > (e.Before+e.First)/2 && along < (e.After+e.Last)/2 && s.Range > min(e.Short+rangeSlack, (e.Short+e.Nearest)/2)
	return p, reaches && (e.Kind.upright() || along > e.First-levelReach && along < e.Last+levelReach)
}

const (
	rangeSlack = 5    // metres
	ageing     = 0.85 // what a crossing leaves of the counts before it
)

// newEdge returns the edge of some kind that a crossing would have met. Its deviation is in metres.
func newEdge(k kind, s *Sight, deviation float64, origin int) edge {
	e := edge{Kind: k, Azimuth: s.Azimuth, Elevation: s.Elevation, Nearest: s.Range, Before: -2 * math.Pi, After: 2 * math.Pi, Origin: origin}
	_, _, scale := e.angles(s)
	e.ShiftVariance = deviation * deviation / (scale * scale)
	if k == roof || k == underside {
		const slant = 0.3 // a level roof seen from aside
		e.SlopeVariance = slant * slant
	}
	return e
}

// hit is a Kalman update by a crossing, whose own deviation is in metres.
func (e *edge) hit(s *Sight, p place, deviation float64) {
	const wander = 0.03 // metres between crossings, so that an edge is never past correction
	e.ShiftVariance += wander * wander / (p.scale * p.scale)
	total := e.variance(p.along) + deviation*deviation/(p.scale*p.scale)
	ofShift, ofSlope := e.ShiftVariance+p.along*e.Covariance, e.Covariance+p.along*e.SlopeVariance
	miss := p.clearance / p.scale
	e.Shift, e.Slope = e.Shift+ofShift*miss/total, e.Slope+ofSlope*miss/total
	e.ShiftVariance -= ofShift * ofShift / total
	e.Covariance -= ofShift * ofSlope / total
	e.SlopeVariance -= ofSlope * ofSlope / total
	e.First, e.Last, e.Nearest = min(e.First, p.along), max(e.Last, p.along), min(e.Nearest, s.Range)
	e.Hits, e.Misses = ageing*e.Hits+1, ageing*e.Misses
}

// miss takes in a crossing that stayed clear. If that was where an edge that
// has been confirmed was never met, it shows where the edge ends, and is not held against it.
func (e *edge) miss(s *Sight, p place) {
	beyond := true
	switch {
	case e.Kind >= passing:
		beyond = false
	case p.along > e.Last:
		e.After = p.along
	case p.along < e.First && !e.Kind.upright(): // a building stands on the ground
		e.Before = p.along
	case s.Range < e.Nearest-rangeSlack:
		e.Short = s.Range
	default:
		beyond = false
	}
	if !beyond || e.Hits == 0 {
		e.Hits, e.Misses = ageing*e.Hits, ageing*e.Misses+1
	}
}
