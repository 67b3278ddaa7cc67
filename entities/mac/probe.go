package mac

import (
	"math"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Probe is the keys of a beam's measurement.
type Probe struct {
	Time  sim.Time `yaml:"time" default:"8.9us" min:"100ns" max:"1s" doc:"Airtime for one beam; an NR synchronisation block at 480 kHz."`
	Noise units.DB `yaml:"noise" default:"1dB" min:"0dB" max:"30dB" doc:"Standard deviation of a reading (assumed)."`
	Floor units.DB `yaml:"floor" default:"-10dB" min:"-200dB" max:"200dB" doc:"The lowest SNR at which a probe is heard (assumed)."`
}

// TimeOn returns the airtime of one probe of a route, with its last surface's switch.
func (p *Probe) TimeOn(r *world.Route) sim.Time {
	if r.Surface == nil {
		return p.Time
	}
	return p.Time + r.Surface.Spec.SwitchTime
}

// ProbeListener is the controller that orders probes.
type ProbeListener interface {
	// Admit is asked about each beam as its turn comes. If it refuses one, the sweep ends unfinished.
	Admit(policies.Beam) bool
	// Probed is told that a terminal's probes are done; see [Account.Heard].
	Probed(terminal int)
}

// prober takes the readings of probes.
type prober struct {
	Probe
	scratch   *link.Scratch
	inaudible float64 // an SNR that no noise lifts to the floor
	ordered   *sim.Batch[*Account]
	measuring *parallel.Loop // over the listeners of a burst that ends now
	listeners []*Account
	sweeps    Sweeps[*Account]
}

func (m *MAC) newProber(probe Probe, scratch *link.Scratch, pool *parallel.Pool) prober {
	return prober{
		Probe: probe, scratch: scratch, inaudible: (probe.Floor - 6*probe.Noise).Ratio(), ordered: sim.NewBatch(m.clock, m.startSweeps),
		measuring: pool.NewLoop(func(worker, from, to int) {
			for _, a := range m.prober.listeners[from:to] {
				a.measure(scratch.ForWorker(worker))
			}
		}),
	}
}

// measurements is a terminal's probes.
type measurements struct {
	ordered     []policies.Beam
	heard       []policies.Reading
	noise       *sim.Stream
	sweep       sweep  // its own, which others may listen to
	displaced   *Turns // whose users' pattern its probes have displaced
	displacedAt sim.Time
}

func (a *Account) openMeasurements() {
	a.noise = sim.NewStream(a.mac.medium.World.Seed, "probes/"+a.Terminal.Key)
	a.sweep.mac, a.sweep.listen = a.mac, a.sweep.endBurst
}

// Order has a list of probes sent, which must stay unchanged until they are done.
func (a *Account) Order(probes []policies.Beam) {
	a.ordered = probes
	a.mac.prober.ordered.Add(a)
}

// Heard returns the readings of the terminal's last probes that came in above the floor.
func (a *Account) Heard() []policies.Reading { return a.heard }

// Unheard is the reading of a probe below the floor.
var Unheard = units.DB(math.Inf(-1))

// read takes one probe's reading. Probes always go down, on resources free of
// interference; on the uplink the controller converts them by the known powers.
func (a *Account) read(r *world.Route, beam policies.Beam, gain float64, now sim.Time) {
	p, t := &a.mac.prober, a.Terminal
	downlink, reading := float64(r.Station.Spec.Power)/t.Noise, policies.Reading{Beam: beam, At: now, SNR: Unheard}
	if snr := downlink * gain; snr >= p.inaudible && !a.mac.Cells[r.Station.Index].Silent {
		if level := units.Decibels(snr) + p.Noise*units.DB(a.noise.NormFloat64()); level >= p.Floor {
			if reading.SNR = level; p.scratch.World.Uplink() {
				reading.SNR += units.Decibels(t.SNRPerGain(r.Station) / downlink)
			}
			a.heard = append(a.heard, reading)
		}
	}
	if a.mac.OnProbe != nil {
		a.mac.OnProbe(t.Index, reading)
	}
}

// displace books the pattern change of one probe through a surface.
func (a *Account) displace(t *Turns, r *world.Route) {
	a.usage.Reconfigurations++
	if len(t.users) == 0 {
		a.usage.SurfaceJoules += a.mac.prober.TimeOn(r).Seconds() * a.mac.patternWatts(r)
	} else if a.displaced != t {
		a.RestoreSurface(0)
		a.displaced, a.displacedAt = t, a.mac.clock.Now()
	}
}

// prepare sets the surfaces of a chain before its last for probes, and returns the airtime that this adds to the first.
func (a *Account) prepare(r *world.Route) sim.Time {
	if r.Surface == nil {
		return 0
	}
	surfaces := a.mac.setPatterns(make([]*world.Surface, 0, world.MaxChain), r, r.ChainPattern(a.mac.clock.Now()))
	a.usage.Reconfigurations += len(surfaces) - 1
	return slowest(surfaces...).Spec.SwitchTime - r.Surface.Spec.SwitchTime
}

// RestoreSurface pays for giving a surface back to its users, if the terminal's
// probes displaced their pattern at least so long ago, and no new beam has been set since.
func (a *Account) RestoreSurface(after sim.Time) {
	if t := a.displaced; t != nil && a.mac.clock.Now()-a.displacedAt >= after {
		surfaces := a.mac.setPatterns(make([]*world.Surface, 0, world.MaxChain), t.holder, t.held)
		a.charge(slowest(surfaces...).Spec.SwitchTime.Seconds(), len(surfaces))
		a.displaced = nil
	}
}
