package report

import (
	"maps"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// distribution is the corners of a cumulative one.
type distribution struct {
	Name   string
	Values column
	Shares column
}

// spread adds a weight that lies evenly from low to high, above all those before it.
func (d *distribution) spread(weight, low, high float64) {
	below := 0.0
	if len(d.Shares) > 0 {
		below = d.Shares[len(d.Shares)-1]
	}
	d.Values, d.Shares = append(d.Values, digits(low, 4), digits(high, 4)), append(d.Shares, below, below+weight)
}

// appendTo turns the weights into shares. It leaves out a distribution of nothing.
func (d *distribution) appendTo(curves []distribution) []distribution {
	if len(d.Shares) == 0 {
		return curves
	}
	total := d.Shares[len(d.Shares)-1]
	for i := range d.Shares {
		d.Shares[i] = decimals(d.Shares[i]/total, 6)
	}
	return append(curves, *d)
}

func latencyCurves(latencies *traces.Latencies) []distribution {
	return delayCurve("all", latencies).appendTo([]distribution{})
}

func delayCurve(name string, latencies *traces.Latencies) *distribution {
	d := &distribution{Name: name}
	latencies.Drain(func(bits, shortest, longest float64) { d.spread(bits, 1e3*shortest, 1e3*longest) })
	return d
}

// rates counts time by the throughput in each [traces.SamplePeriod] of each drone's.
type rates struct {
	windows              []window // by drone
	all, sighted, hidden histogram
}

type window struct {
	start, length, shadowed sim.Time
	bits                    float64
}

// histogram holds seconds by a value cut to 8 bits of mantissa, so its bins are at most 0.4% wide.
type histogram map[uint64]float64

const binShift = 52 - 8

func newRates(drones int) rates {
	return rates{make([]window, drones), histogram{}, histogram{}, histogram{}}
}

func (r *rates) add(s *traces.Sample) {
	w := &r.windows[s.Drone]
	if s.Start/traces.SamplePeriod != w.start/traces.SamplePeriod {
		r.count(w)
		w.start = s.Start
	}
	w.length, w.bits = w.length+s.End-s.Start, w.bits+s.Delivered
	if s.Shadowed {
		w.shadowed += s.End - s.Start
	}
}

func (r *rates) count(w *window) {
	if w.length == 0 {
		return
	}
	bin, part := math.Float64bits(max(0, w.bits)/1e6/w.length.Seconds())>>binShift, r.sighted
	if 2*w.shadowed > w.length {
		part = r.hidden
	}
	r.all[bin] += w.length.Seconds()
	part[bin] += w.length.Seconds()
	*w = window{}
}

func (r *rates) curves() []distribution {
	for i := range r.windows {
		r.count(&r.windows[i])
	}
	curves := r.all.appendTo([]distribution{}, "all the time")
	if len(r.sighted) > 0 && len(r.hidden) > 0 {
		curves = r.hidden.appendTo(r.sighted.appendTo(curves, "in sight"), "shadowed")
	}
	return curves
}

func (h histogram) appendTo(curves []distribution, name string) []distribution {
	d := distribution{Name: name}
	for _, bin := range slices.Sorted(maps.Keys(h)) {
		edge := func(bin uint64) float64 { return decimals(math.Float64frombits(bin<<binShift), 9) }
		d.spread(h[bin], edge(bin), edge(bin+1))
	}
	return d.appendTo(curves)
}
