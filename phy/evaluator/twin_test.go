package evaluator

import (
	"flag"
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/antenna/antennatest"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// This file is the plain twin of the whole package: each ray through sums over
// elements, and taps and subcarriers as the equations have them.

const carrier units.Hertz = 200e9

var (
	level    = geo.Facing(0, 0)
	standard = options.Defaults[air.Weather]()
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line may still give another
		panic(err)
	}
	m.Run()
}

// ordinary is the default band; narrow has the carrier alone.
func ordinary() Band {
	return Band{
		Carrier: carrier, Bandwidth: 1e9, Subcarriers: 512, Squint: true, NearField: true,
		RollOff: 0.25, Taps: 256, Tolerance: DefaultTolerance,
	}
}

func narrow() Band {
	band := ordinary()
	band.Subcarriers = 1
	return band
}

// freePath is a line-of-sight path that leaves and arrives along these directions.
func freePath(departure, arrival r3.Vec, length float64, f units.Hertz) phy.Path {
	return phy.Path{
		Amplitude: f.Wavelength() / (4 * math.Pi * length), Phase: -2 * math.Pi * math.Mod(length/f.Wavelength(), 1),
		Length: length, Range: length, Departure: departure, Arrival: arrival,
	}
}

// twin evaluates at one frequency of a band.
type twin struct{ antennatest.Twin }

func twinAt(band Band, scale float64) twin {
	return twin{antennatest.Twin{Carrier: band.Carrier, Squint: band.Squint, NearField: band.NearField, Scale: scale}}
}

// scene is a link with the surface that its RIS belongs to.
type scene struct {
	Link
	surface *antennatest.Surface
	before  []*antennatest.Surface
}

// sender is a transmitter's field along a path.
type sender func(t twin, path *phy.Path) complex128

func beamOf(a *antenna.PhasedArray) sender {
	return func(t twin, path *phy.Path) complex128 { return t.PhasedArray(a, path.Departure, path.Range) }
}

// propagate returns a path's field between isotropic antennas, but for its delay.
func (t twin) propagate(path *phy.Path, atmosphere *air.Air) complex128 {
	gas, rain, fog := atmosphere.Losses(path.Length, path.Departure)
	return cmplx.Rect(path.Amplitude/t.Scale*math.Pow(10, -float64(gas+rain+fog)/20), path.Phase)
}

// rays returns the field of each of a scene's rays.
func (t twin) rays(send sender, s *scene, weather air.Weather) []complex128 {
	atmosphere := air.New(weather, t.Carrier*units.Hertz(t.Scale), 0)
	fields := make([]complex128, len(s.Paths))
	for i := range s.Paths {
		path := &s.Paths[i]
		fields[i] = t.propagate(path, atmosphere)
		if s.Drone != nil {
			fields[i] *= t.PhasedArray(s.Drone, path.Arrival, path.Range)
		}
		if s.Feed == nil {
			fields[i] *= send(t, path)
		} else {
			fields[i] *= send(t, s.First()) * t.propagate(s.Feed, atmosphere) * t.RIS(s.surface, s.Feed, path)
		}
		for place, surface := range s.before {
			fields[i] *= t.propagate(s.feedAt(place), atmosphere) * t.RIS(surface, s.feedAt(place), s.feedAt(place+1))
		}
	}
	return fields
}

func raisedCosine(x, rollOff float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x) * math.Cos(math.Pi*rollOff*x) / (1 - 4*rollOff*rollOff*x*x)
}

// subcarriers is equations 3 and 4 of the drone paper, from the lowest subcarrier
// up, timed to the ray of that index. The delay of the timing is taken out.
func subcarriers(band Band, send sender, s *scene, weather air.Weather, timing int) []complex128 {
	count, lead := band.Subcarriers, band.Taps/4
	h := make([]complex128, count)
	for i := range h {
		offset := (float64(i) - float64(count-1)/2) / float64(count)
		rays := twinAt(band, 1+offset*float64(band.Bandwidth/band.Carrier)).rays(send, s, weather)
		k := float64(i - count/2)
		for d := range band.Taps {
			var tap complex128
			for l, ray := range rays {
				delay := (s.Paths[l].Length - s.Paths[timing].Length) / units.SpeedOfLight * float64(band.Bandwidth)
				tap += ray * complex(raisedCosine(float64(d-lead)-delay, band.RollOff), 0)
			}
			h[i] += tap * cmplx.Rect(1, -2*math.Pi*k*float64(d-lead)/float64(count))
		}
	}
	return h
}
