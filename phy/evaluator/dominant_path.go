package evaluator

import (
	"math"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/internal/num"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// maxDominantPaths is the most paths for which a dominant one is sought.
const maxDominantPaths = phy.FewRays

// pathPower is one path's power at the carrier, without phases.
type pathPower struct {
	station, drone antenna.FarFactor
	ris            antenna.Factor
	scale          float64 // the power if the two phased arrays were aligned, but for a RIS
	peak, bound    float64 // powers, as Peak and Max in antenna.Bounds
	gain           float64
	risField       complex128 // the field of all surfaces
	arrays         float64    // the product of the two phased arrays' means
}

// dominantPathEvaluator is a short cut for the everyday link: narrow beams in
// each other's far field, and one ray far stronger than the rest. It decides by
// the multipath evaluator's own error estimates, and leaves every other case to it.
type dominantPathEvaluator struct {
	*bandModel
	powers [maxDominantPaths]pathPower
	feed   feedPath
}

// evaluate fills gains, which has room for three points. It reports false if the link
// needs the multipath evaluator.
func (d *dominantPathEvaluator) evaluate(gains []float64, station *antenna.PhasedArray, link *Link, capacity bool) (count int, spread float64, ok bool) {
	if len(link.Paths) > maxDominantPaths || link.Scatter.Len() > 0 || link.Drone == nil || d.tolerance == 0 || d.Subcarriers < minGrid {
		return 0, 0, false
	}
	if link.Feed != nil && !d.feed.load(link, d.bandModel) {
		return 0, 0, true
	}
	main, strongest := -1, 0.0
	for i := range link.Paths {
		p := &d.powers[i]
		if !d.findPower(p, station, link, &link.Paths[i], strongest*d.tolerance*d.tolerance/(64*maxDominantPaths)) {
			return 0, 0, false
		}
		if p.gain > strongest {
			main, strongest = i, p.gain
		}
	}
	if main < 0 {
		return 0, 0, true
	}
	p := &d.powers[main]
	length := link.Paths[main].Length
	exponent := link.frequencyExponent(station.Panel())
	stationX, stationY := p.station.Swings(&d.workspace)
	droneX, droneY := p.drone.Swings(&d.workspace)
	swing, swing2 := stationX+stationY+droneX+droneY, stationX*stationX+stationY*stationY+droneX*droneX+droneY*droneY
	if swing > 1 { // a lobe's height at the carrier then says little of the band
		return 0, 0, false
	}
	if link.Feed != nil {
		length += d.feed.length
		risX, risY := p.ris.Swings()
		swing, swing2 = swing+risX+risY, swing2+risX*risX+risY*risY
		for i := range d.feed.bounces {
			risX, risY = d.feed.bounces[i].Swings()
			swing, swing2 = swing+risX+risY, swing2+risX*risX+risY*risY
		}
	}
	bound := math.Sqrt(p.bound)
	response := frequencyResponse{
		gain: p.gain, floor: relativeFloor * p.peak, bound: bound, derivative2: swing2 * num.AtMost(math.Sqrt(p.peak)/3, bound),
		swing: swing, swing2: swing2, tilt: d.tilt(exponent, length), length: length,
	}
	if len(link.Paths) > 1 {
		if spread, ok = d.dominates(main, &response, link.Paths); !ok {
			return 0, 0, false
		}
	}
	if d.isFlat(&response) {
		gains[0] = p.gain
		return onePoint, spread, true
	}
	if !d.isCubic(&response, p.bound) {
		return 0, 0, false
	}
	middle := num.Times(p.risField, p.arrays)
	low, high := d.fieldAt(p, link, exponent, length, &d.sideTones[0]), d.fieldAt(p, link, exponent, length, &d.sideTones[1])
	gains[0], gains[1], gains[2] = p.scale*num.Power(low), p.gain, p.scale*num.Power(high)
	odd, even := oddEvenPowers(low, middle, high)
	return threePoints, spread, (!capacity || !d.mayFade(&response, p.scale*odd, p.scale*even)) && d.isCubic(&response, (gains[0]+gains[1]+gains[2])/3)
}

// findPower fills p, with a gain of 0 if it is surely at most least. It reports false
// if the path needs the multipath evaluator.
func (d *dominantPathEvaluator) findPower(p *pathPower, station *antenna.PhasedArray, link *Link, path *phy.Path, least float64) bool {
	first, ws := path, &d.workspace
	if link.Feed != nil {
		first = link.First()
	}
	if !station.InFarField(first.Range, ws) || !link.Drone.InFarField(path.Range, ws) {
		return false
	}
	p.gain, p.bound = 0, 0
	if !link.Drone.FarFactorTo(&p.drone, &path.Arrival) || !station.FarFactorTo(&p.station, &first.Departure) {
		return true
	}
	scale := path.Amplitude * path.Amplitude * p.station.Gain * p.drone.Gain
	absorbed := path.Length * d.air.Attenuation(path.Departure)
	peak, bound := 1.0, 1.0
	p.risField = 1
	if link.Feed != nil {
		if !link.RIS.FactorTo(&p.ris, link.Feed, path, ws) {
			return true
		}
		scale *= d.feed.amplitude * d.feed.amplitude
		absorbed += d.feed.absorbed
		peak = p.ris.Peak() * p.ris.Peak()
		for i := range d.feed.bounces {
			peak *= d.feed.bounces[i].Peak() * d.feed.bounces[i].Peak()
		}
	}
	if absorbed > maxAbsorption {
		return false
	}
	if least > 0 {
		envelope := p.station.Envelope(ws) * p.drone.Envelope(ws)
		if link.Feed != nil {
			envelope *= p.ris.Envelope(ws)
		}
		if scale*peak*envelope*envelope <= least {
			return true
		}
	}
	p.scale = scale * num.Exp(-2*absorbed)
	fromStation, stationFall := p.station.Mean(1)
	atDrone, droneFall := p.drone.Mean(1)
	p.arrays = fromStation * atDrone
	if link.Feed != nil {
		p.risField = p.ris.Field(1, ws)
		peak, bound = p.ris.LobePowers(num.Power(p.risField), ws)
		for i := range d.feed.bounces {
			field := d.feed.bounces[i].Field(1, ws)
			itsPeak, itsBound := d.feed.bounces[i].LobePowers(num.Power(field), ws)
			p.risField, peak, bound = p.risField*field, peak*itsPeak, bound*itsBound
		}
	}
	fall := stationFall * droneFall
	p.gain, p.peak, p.bound = p.scale*p.arrays*p.arrays*num.Power(p.risField), p.scale*peak, p.scale*bound/(fall*fall)
	return true
}

// fieldAt returns the path's field at a tone, over the root of its scale.
func (d *dominantPathEvaluator) fieldAt(p *pathPower, link *Link, exponent, length float64, t *tone) complex128 {
	fromStation, _ := p.station.Mean(t.squint)
	atDrone, _ := p.drone.Mean(t.squint)
	field := complex(fromStation*atDrone*num.Exp(exponent*t.logScale-t.excess*length), 0)
	if link.Feed != nil {
		field = d.feed.through(field*p.ris.Field(t.squint, &d.workspace), t.squint, &d.workspace)
	}
	return field
}

// dominates reports whether the other paths are too weak to matter, and returns the Doppler spread that they make.
func (d *dominantPathEvaluator) dominates(main int, response *frequencyResponse, paths []phy.Path) (spread float64, ok bool) {
	var effect float64
	var rays dopplerMoments
	perMetre, reference := float64(d.Bandwidth)/units.SpeedOfLight, response.reference()
	for i := range paths {
		p := &d.powers[i]
		if p.bound == 0 {
			continue
		}
		delay := (paths[i].Length - paths[main].Length) * perMetre
		if d.pulse.holds(delay) {
			rays.add(p.gain, paths[i].Doppler)
		}
		if i != main {
			effect += d.ripple(math.Sqrt(p.bound)*d.pulse.passes(delay)/reference, delay, 2*(response.swing+response.tilt))
		}
	}
	return rays.spread(), effect < d.tolerance/2
}
