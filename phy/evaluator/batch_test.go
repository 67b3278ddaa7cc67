package evaluator

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/antenna/antennatest"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// packed returns the trial's link with its many rays in a scatter.
func (c *trial) packed() *Link {
	link := c.Link
	link.Scatter = new(phy.Scatter)
	link.Paths = link.Scatter.Take(slices.Clone(c.Paths))
	return &link
}

func anyArray(r *rand.Rand, sizes ...int) antenna.Array {
	return antenna.Array{
		Columns: sizes[r.IntN(len(sizes))], Rows: sizes[r.IntN(len(sizes))], Spacing: []float64{0.5, 0.5, 0.3, 1}[r.IntN(4)],
		Element: []antenna.Element{antenna.Cosine, antenna.Isotropic, antenna.ThreeGPP}[r.IntN(3)], TrueTimeDelay: r.IntN(4) == 0,
	}
}

// refit gives a phased array other elements, and keeps its steering.
func refit(a *antenna.PhasedArray, array antenna.Array) {
	steering := a.Steering
	*a = antenna.NewPhasedArray(array, carrier)
	a.Steering = steering
}

func anyRichTrial(r *rand.Rand) *trial {
	c := direct(r, 32)
	refit(&c.station, anyArray(r, 1, 7, 8, 32))
	refit(c.Drone, anyArray(r, 1, 2, 8))
	if r.IntN(3) == 0 {
		c.misaimed(r)
	}
	if r.IntN(8) == 0 {
		c.Paths[0].Range = 3
	}
	return c.scatter(r, 3+r.IntN(6), 8+r.IntN(13), antennatest.LogUniform(r, 1e-4, 1e4), antennatest.LogUniform(r, 1, 28), antennatest.LogUniform(r, 0.1, 80))
}

func TestACrowdStaysWithinTheToleranceOfEveryRayOnItsOwn(t *testing.T) {
	rainy := standard
	rainy.Rain = 100
	for _, c := range []struct {
		name    string
		weather air.Weather
		change  func(*Band)
	}{
		{"ordinary", standard, func(*Band) {}},
		{"narrow", air.Weather{}, func(b *Band) { b.Bandwidth, b.Subcarriers, b.Taps = 0.4e9, 66, 66 }},
		{"no squint, rain", rainy, func(b *Band) { b.Subcarriers, b.Taps, b.Squint = 33, 20, false }},
		{"many subcarriers", standard, func(b *Band) { b.Subcarriers, b.Taps = 144, 144 }},
		{"10 GHz", standard, func(b *Band) { b.Bandwidth = 10e9 }},
		{"brick wall", standard, func(b *Band) { b.RollOff, b.Taps = 0, 32 }},
		{"tight", standard, func(b *Band) { b.Tolerance = 0.01 }},
		{"loose", standard, func(b *Band) { b.Tolerance = 1 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			band := ordinary()
			band.Subcarriers, band.Taps = 64, 64
			c.change(&band)
			atmosphere := air.New(c.weather, carrier, band.Bandwidth)
			quick, allowed := New(band, atmosphere), float64(band.Tolerance)
			band.Tolerance = 0
			exact := New(band, atmosphere)
			worst, batched, all := 0.0, 0, trials(*antennatest.Effort*30, anyRichTrial)
			for i, c := range all {
				link, floor := c.packed(), relativeFloor*c.aligned()
				if quick.batch.basisForLink(c.station.Panel(), link) != nil {
					batched++
				}
				want := exact.Evaluate(&c.station, &c.Link)
				mean, got := quick.MeanGain(&c.station, link), quick.Evaluate(&c.station, link)
				off := max(worstMiss(got.Gains, want.Gains, floor), miss(mean, want.Mean, floor), miss(got.Mean, want.Mean, floor))
				if !(off <= allowed && math.Abs(got.DopplerSpread-want.DopplerSpread) <= 0.01*want.DopplerSpread) {
					t.Errorf("trial %d is off by %.3f dB, with a Doppler spread of %g for %g", i, off, got.DopplerSpread, want.DopplerSpread)
				}
				worst = max(worst, off)
			}
			if batched < len(all)*3/4 {
				t.Errorf("the batch evaluator took only %d trials", batched)
			}
			t.Logf("%d trials: off by up to %.4f dB", len(all), worst)
		})
	}
}

// The multipath evaluator's closed forms for these senders have errors of their own, so
// the twin is the sum over elements.
func TestACrowdMatchesElementSumsThroughAnySender(t *testing.T) {
	band := ordinary()
	band.Bandwidth, band.Subcarriers, band.Taps, band.RollOff = 4e9, 12, 12, 0.3
	e, r := New(band, air.New(standard, carrier, band.Bandwidth)), rand.New(rand.NewPCG(3, 4))
	for i := range *antennatest.Effort * 12 {
		c := direct(r, 8)
		if i%3 == 0 {
			c = risTrial(r, 1, 0, antennatest.LogUniform(r, 3, 100))
			steering, incident := antenna.Steering{Focus: float64(r.IntN(2)) * 5}, c.RIS.Incident
			steering.U, steering.V, _ = level.Cosines(c.Paths[0].Departure)
			c.surface = antennatest.NewSurface(anyArray(r, 9, 16), r.IntN(4), 1, carrier)
			c.RIS, c.surface.Steering, c.surface.Incident = &c.surface.RIS, steering, incident
			switch i % 12 {
			case 3, 6:
				c.chained(r, 6, i%4, 20)
			case 9:
				c.lightFromBehind(0.3)
			}
		}
		refit(&c.station, anyArray(r, 6, 10))
		if refit(c.Drone, anyArray(r, 1, 2)); i%4 == 0 {
			c.Drone = nil
		}
		c.scatter(r, 4, 7, 10, 20, 0.5)
		other := c.station
		other.WidthU, other.Focus = 0.6, 5
		var tx antenna.Transmitter = antenna.Beams{&c.station, &other}
		chains := []sender{beamOf(&c.station), beamOf(&other)}
		if i%2 == 0 {
			tx, _, chains = anyHybrid(r, c.station.Array, 4, 2)
		}
		link := c.packed()
		if e.batch.basisForLink(c.station.Panel(), link) == nil {
			t.Fatalf("trial %d was left to the multipath evaluator", i)
		}
		got := e.Streams(tx, []*Link{link})
		var wrong, total float64
		for chain, send := range chains {
			for k, want := range subcarriers(band, send, &c.scene, standard, strongest(band, &c.scene, chains...)) {
				wrong, total = wrong+num.Power(got.H[k*len(chains)+chain]-want), total+num.Power(want)
			}
		}
		if off := math.Sqrt(wrong / total); !(off < e.model.tolerance) { // with the tiles' own error
			t.Errorf("trial %d (RIS %t): the fields are off by %.2g of their size", i, c.Feed != nil, off)
		}
	}
}

func TestWhatAScatterKeepsChangesNoResult(t *testing.T) {
	r, e := rand.New(rand.NewPCG(5, 6)), ordinaryEvaluator()
	band := ordinary()
	band.Squint = false
	evaluators, scatter := []*Evaluator{e, New(band, nil)}, new(phy.Scatter)
	for _, c := range trials(10, anyRichTrial) {
		link := c.Link
		link.Paths, link.Scatter = scatter.Take(slices.Clone(c.Paths)), scatter
		for range 12 {
			switch r.IntN(6) {
			case 0:
				e = evaluators[r.IntN(2)]
			case 1:
				c.Drone.Frame = geo.Toward(c.Paths[r.IntN(9)].Arrival)
			case 2:
				c.Drone.V = antennatest.Uniform(r, -0.1, 0.1)
			case 3:
				c.station.Frame = geo.Toward(c.Paths[r.IntN(9)].Departure)
			case 4:
				refit(&c.station, anyArray(r, 4, 32))
			}
			fresh := c.packed()
			if got, want := e.StrongestWaves(nil, &link, level.Normal), e.StrongestWaves(nil, c.packed(), level.Normal); !slices.Equal(got, want) {
				t.Fatalf("the strongest waves are %v, and afresh %v", got, want)
			}
			if got, want := e.MeanGain(&c.station, &link), e.MeanGain(&c.station, fresh); got != want {
				t.Fatalf("the gain is %v, and afresh %v", got, want)
			}
		}
	}
}

func TestLinksThatSuitNoCrowdKeepAllTheirRays(t *testing.T) {
	for name, change := range map[string]func(*Band, *trial){
		"no tolerance":      func(b *Band, _ *trial) { b.Tolerance = 0 },
		"a prime band":      func(b *Band, _ *trial) { b.Subcarriers = 263 },
		"a broadened drone": func(_ *Band, c *trial) { c.Drone.WidthU = 1 },
		"curved waves": func(_ *Band, c *trial) {
			for i := range c.Paths {
				c.Paths[i].Range = 2 + float64(i)
			}
		},
	} {
		band, c := ordinary(), trials(1, func(r *rand.Rand) *trial { return direct(r, 32).scatter(r, 3, 10, 10, 3, 10) })[0]
		change(&band, c)
		e := New(band, nil)
		if got, want := e.MeanGain(&c.station, c.packed()), e.MeanGain(&c.station, &c.Link); got != want || want == 0 {
			t.Errorf("%s: the gain is %v with a scatter and %v without", name, got, want)
		}
	}
}

func TestALinksRaysAreRankedAlikeInAScatter(t *testing.T) {
	e := ordinaryEvaluator()
	for _, c := range trials(20, anyRichTrial) {
		link := c.packed()
		if link.Rays() != len(c.Paths) || math.Abs(link.Amplitude()/c.Amplitude()-1) > 1e-6 || link.Strongest().Length != c.Strongest().Length {
			t.Errorf("%d rays of amplitude %g became %d of %g, or another is the strongest", len(c.Paths), c.Amplitude(), link.Rays(), link.Amplitude())
		}
		received := func(p *phy.Path) float64 {
			return num.Power(twinAt(ordinary(), 1).PhasedArray(c.Drone, p.Arrival, 0) * twinAt(ordinary(), 1).propagate(p, e.model.air))
		}
		var powers []float64
		for _, p := range c.Paths[1:] {
			if num.Dot(&p.Departure, &level.Normal) > 0 {
				powers = append(powers, received(&p))
			}
		}
		slices.Sort(powers)
		strongest := e.StrongestWaves(nil, link, level.Normal)
		for place := range maxStrongest {
			if want := powers[len(powers)-1-place]; math.Abs(received(&strongest[place])/want-1) > 1e-3 {
				t.Errorf("wave %d is received at %g, want %g", place, received(&strongest[place]), want)
			}
		}
	}
}

// anySummedTrial has many rays through a sender that needs an element sum. Its surfaces are so small
// that the multipath evaluator rounds every phase, and so is an exact twin.
func anySummedTrial(r *rand.Rand) *trial {
	c := direct(r, 32)
	steering := &c.station.Steering
	if r.IntN(4) > 0 {
		c = risTrial(r, []int{16, 40, 62}[r.IntN(3)], r.IntN(4), antennatest.LogUniform(r, 30, 200))
		steering = &c.RIS.Steering
	}
	if c.RIS == nil || r.IntN(6) == 0 {
		steering.WidthU, steering.WidthV = antennatest.LogUniform(r, 0.1, 0.5), antennatest.LogUniform(r, 0.1, 0.5)
	}
	if r.IntN(3) == 0 {
		steering.U += antennatest.LogUniform(r, 0.003, 0.2)
	}
	return c.scatter(r, 3+r.IntN(4), 8+r.IntN(8), antennatest.LogUniform(r, 1e-3, 100), antennatest.LogUniform(r, 1, 28), antennatest.LogUniform(r, 0.1, 20))
}

func TestTheWavesThatAreLeftOutStayWithinTheTolerance(t *testing.T) {
	for _, bandwidth := range []units.Hertz{0.1e9, 2e9} {
		band := ordinary()
		band.Bandwidth, band.Subcarriers, band.Taps = bandwidth, 48, 48
		atmosphere := air.New(standard, carrier, bandwidth)
		quick, allowed := New(band, atmosphere), float64(band.Tolerance)
		band.Tolerance = 0
		exact := New(band, atmosphere)
		worst, worstSpread, varying, all := 0.0, 0.0, 0, 0
		for i, c := range trials(*antennatest.Effort*40, anySummedTrial) {
			link, floor := c.packed(), relativeFloor*c.aligned()
			want := exact.Evaluate(&c.station, &c.Link)
			mean, got := quick.MeanGain(&c.station, link), quick.Evaluate(&c.station, link)
			off := max(worstMiss(got.Gains, want.Gains, floor), miss(mean, want.Mean, floor), miss(got.Mean, want.Mean, floor))
			spreadOff := math.Abs(got.DopplerSpread-want.DopplerSpread) / (want.DopplerSpread + 20*dopplerFloor)
			if !(off <= allowed && spreadOff <= 0.1) {
				t.Errorf("%v: trial %d is off by %.3f dB, with a Doppler spread of %g for %g", bandwidth, i, off, got.DopplerSpread, want.DopplerSpread)
			}
			worst, worstSpread = max(worst, off), max(worstSpread, spreadOff)
			varying, all = varying+len(quick.batch.selection.chosen), all+link.Scatter.Len()
		}
		if varying > all*3/4 {
			t.Errorf("%v: %d of %d waves were summed at every tone", bandwidth, varying, all)
		}
		t.Logf("%v: off by up to %.4f dB, and %.3f of the Doppler spread", bandwidth, worst, worstSpread)
	}
}
