package antenna

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// RIS is a reconfigurable intelligent surface. Each element receives and radiates
// with its own pattern, so with cosine elements, continuous phases and no loss a surface of
// area A in the far field gives Pr/Pt = Gt·Gr·A²·cos θi·cos θr/(16π²·d1²·d2²).
//
// An element's phase is that of Incident plus that of Steering, 0 at the
// centre, rounded to the nearest of 2^bits. With true time delay the unrounded
// phase is a delay, and the rounding error stays a phase.
type RIS struct {
	geo.Frame          // the true attitude
	Steering           // outgoing
	Incident  Steering // where the controller believes the station to be; its widths are unused
	// Weights, unless nil, is each element's factor, in place of both steerings. See [RIS.Round].
	Weights   []complex64
	panel     *Panel
	peakField float64 // N, less the loss
	// passingField is the same for a feed from behind, which only a STAR surface passes on.
	passingField float64
}

// NewRIS returns a surface that faces +x, with phases of 1 to 3 bits, or continuous ones for 0.
func NewRIS(a Array, bits int, loss units.DB, carrier units.Hertz) RIS {
	p := newPanel(a, carrier)
	if bits > 0 {
		p.levels, p.quantisedShare = 1<<bits, num.Sinc(1/float64(int(1)<<bits))
	}
	return RIS{Frame: geo.Facing(0, 0), panel: p, peakField: p.elements * math.Sqrt((-loss).Ratio())}
}

// Split makes the surface one face of a STAR surface, which passes that share of the
// power through and reflects the rest. The other face is the same, in the reversed frame.
func (r *RIS) Split(transmitted float64) {
	r.peakField, r.passingField = r.peakField*math.Sqrt(1-transmitted), r.peakField*math.Sqrt(transmitted)
}

// receive returns the peak field for a feed with that cosine to the normal, and the cosine as the elements see it.
func (r *RIS) receive(w float64) (field, front float64) {
	if w < 0 {
		return r.passingField, -w
	}
	return r.peakField, w
}

// ElementGain returns one element's power gain in a direction.
func (r *RIS) ElementGain(direction r3.Vec) float64 { return r.panel.gain(r.Cosines(direction)) }

// PeakGain returns the power gain when ideally steered, such that Pr/Pt =
// Gt·Gr·PeakGain/(FSL1·FSL2). The unit vectors point from the surface to the
// two ends. It counts the mean [phy.QuantisationLoss], so it is no strict bound:
// near the specular direction rounding loses less, down to nothing.
func (r *RIS) PeakGain(in, out r3.Vec) float64 {
	p := r.panel
	u, v, w := r.Cosines(in)
	field, w := r.receive(w)
	field *= p.quantisedShare
	return field * field * p.gain(u, v, w) * r.ElementGain(out)
}

// Panel returns the constants of its array.
func (r *RIS) Panel() *Panel { return r.panel }

// MaxSwing bounds the swing of a plane wave that arrives from that direction and leaves in any.
func (r *RIS) MaxSwing(arrival *r3.Vec, ws *Workspace) float64 {
	p := r.panel
	incident := p.halfX*math.Abs(num.Dot(arrival, &r.Across)) + p.halfY*math.Abs(num.Dot(arrival, &r.Up))
	return p.MaxSwing(ws) + ws.swing*p.spacing*incident
}

// curved stands for a band with the near field, which a bound must allow for.
var curved = Workspace{nearField: true}

// BandShare bounds the share of its peak power at broadside that any pattern passes from the feed to an onward ray,
// in the mean over so many subcarriers of a band whose edges lie at 1 ± squint times the carrier. As the frequency
// sweeps a cycle of slope, a line of n elements passes 1/n of its peak, whatever their phases (Parseval).
func (r *RIS) BandShare(frame *geo.Frame, feed, onward *phy.Path, squint float64, subcarriers int) float64 {
	p, direction := r.panel, r3.Add(feed.Arrival, onward.Departure)
	curvature := p.curvature(feed.Range, &curved) + p.curvature(onward.Range, &curved)
	along := func(n int, axis *r3.Vec) float64 {
		cycles := 2 * squint * (1 - p.trueTimeDelay) * p.spacing * num.AtLeast(math.Abs(num.Dot(&direction, axis))-2*curvature*p.radius, 0)
		return (1 + cycles) / (float64(n) * cycles)
	}
	oblique := func(direction r3.Vec) float64 {
		u, v, w := frame.Cosines(direction)
		return p.frontGain(u, v, math.Abs(w)) / p.frontGain(0, 0, 1)
	}
	swept := min(along(p.columns, &frame.Across), along(p.rows, &frame.Up)) + 2/float64(subcarriers)
	return num.AtMost(swept, 1) * oblique(feed.Arrival) * oblique(onward.Departure)
}

// FactorTo sets af to the array factor from the feed to an onward ray. It reports false
// if the ray is behind the surface, or the feed is and doesn't get through.
func (r *RIS) FactorTo(af *Factor, feed, onward *phy.Path, ws *Workspace) bool {
	p := r.panel
	inU, inV, inW := num.Dot(&feed.Arrival, &r.Across), num.Dot(&feed.Arrival, &r.Up), num.Dot(&feed.Arrival, &r.Normal)
	outU, outV, outW := num.Dot(&onward.Departure, &r.Across), num.Dot(&onward.Departure, &r.Up), num.Dot(&onward.Departure, &r.Normal)
	field, inW := r.receive(inW)
	if field*inW == 0 || outW <= 0 {
		return false
	}
	af.panel, af.peak = p, field*math.Sqrt(p.frontGain(inU, inV, inW)*p.frontGain(outU, outV, outW))
	af.path.set(outU, outV, p.curvature(onward.Range, ws))
	af.path.waves[1] = wave{inU, inV, p.curvature(feed.Range, ws)}
	p.steer(&af.beam, &r.Steering, ws)
	af.beam.waves[1] = wave{r.Incident.U, r.Incident.V, p.curvature(r.Incident.Focus, ws)}
	if af.weights = r.Weights; af.weights != nil {
		if af.beam = (wavefront{}); p.trueTimeDelay > 0 {
			af.beam = af.path // so that nothing swings
		}
	}
	af.prepare(ws)
	af.harmonics.chosen = false
	return true
}
