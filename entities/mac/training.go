package mac

import (
	"math"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// TrainBeam has the station repeat the serving beam while the terminal sweeps its own, as in NR's procedure P3. The sweep
// goes in half beamwidths: across three deviations of its compass's error, and a step up and down. The terminal then
// turns half way to the centre of what it heard, which smooths the readings' noise.
func (a *Account) TrainBeam() {
	t, p, now := a.Terminal, &a.mac.prober, a.mac.clock.Now()
	if !a.OnAir() {
		return
	}
	held, probes := t.Trim(), 0
	// centre sweeps so many steps each way from a trim, and returns the mean step of the best reading and its neighbours, by their power.
	centre := func(reach int, trimAt func(step float64) world.Trim) (step float64, heard bool) {
		powers, best := make([]float64, 2*reach+3), 0 // with a silent one at each end
		for i := 1; i <= 2*reach+1; i++ {
			t.SetTrim(trimAt(float64(i - 1 - reach)))
			snr := float64(a.Route.Station.Spec.Power) / t.Noise * p.scratch.TrialGain(t, a.Route, &a.Config, now)
			if level := units.Decibels(snr) + p.Noise*units.DB(a.noise.NormFloat64()); level >= p.Floor {
				powers[i] = level.Ratio()
			}
			if probes++; powers[i] > powers[best] {
				best = i
			}
		}
		if best == 0 {
			return 0, false
		}
		return float64(best-1-reach) + (powers[best+1]-powers[best-1])/(powers[best-1]+powers[best]+powers[best+1]), true
	}
	widthU, widthV := t.Spec.Array.Beamwidths()
	trim, across, up := held, min(widthU/2, math.Pi/4), min(widthV/2, math.Pi/4)
	reach := max(1, int(math.Ceil(min(math.Pi, 3*float64(t.Navigation.Heading))/across)))
	from := math.Max(-across*float64(reach), math.Min(held.Yaw, across*float64(reach)))
	from -= across * math.Trunc(from/across) // so that one beam of the sweep is the present one
	if step, heard := centre(reach, func(step float64) world.Trim { return world.Trim{Yaw: from + step*across, Pitch: held.Pitch} }); heard {
		if trim.Yaw = from + step*across; math.Abs(trim.Yaw-held.Yaw) < across {
			trim.Yaw = (trim.Yaw + held.Yaw) / 2
		}
	}
	if step, heard := centre(1, func(step float64) world.Trim { return world.Trim{Yaw: trim.Yaw, Pitch: held.Pitch + step*up} }); heard {
		trim.Pitch = max(-2*up, min(held.Pitch+step*up/2, 2*up))
	}
	t.SetTrim(trim)
	seconds := float64(probes) * p.Time.Seconds()
	a.charge(seconds, 0)
	a.usage.RadiatedJoules += seconds * a.Cell().probeWatts()
}
