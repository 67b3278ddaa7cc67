package track

import (
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

func init() {
	policies.Register[Config]("track", "probes the serving beam's neighbours, and hands off once another route measures better")
}

// Config holds the options of track.
type Config struct {
	Hysteresis units.DB `yaml:"hysteresis" default:"3dB" min:"0dB" max:"100dB" doc:"How much better another route must measure; a usual A3 offset."`
	Trigger    sim.Time `yaml:"trigger" default:"40ms" min:"0s" doc:"For how long; NR's shortest time to trigger but for 0."`
	Margin     units.DB `yaml:"margin" default:"0dB" min:"-100dB" max:"100dB" doc:"Another route is looked for once its link budget comes within this of the serving SNR."`
}

// NewLink implements [policies.LinkConfig].
func (c *Config) NewLink(site *policies.Site) (policies.Link, error) {
	policy := pursuit.NewPolicy(site, func(p *pursuit.Pursuer) pursuit.Guide {
		return &rule{Config: c, Guide: Guide{Pursuer: p}, rival: pursuit.Unattached}
	})
	const many = 128 // drones, from which the start of a period is worth several cores
	if len(site.Drones) >= many {
		return pursuit.Concurrent{Policy: policy}, nil
	}
	return policy, nil
}

// Mapless implements [policies.Mapless].
func (*Config) Mapless() {}

// rule decides when to hand off.
type rule struct {
	*Config
	Guide
	rival      int // the route that measures better than the serving one
	rivalSince sim.Time
}

func (t *rule) Survey() {
	bar := t.Site.Usable
	if t.Connected() {
		bar = max(bar, t.Contacts[t.Serving].SNR-t.Margin)
	}
	for route := range t.Contacts {
		t.Contacts[route].Wanted = route == t.Serving || t.Budget(route) > bar
	}
}

func (t *rule) Choose() int {
	rival, bar := pursuit.Unattached, t.Contacts[t.Serving].SNR+t.Hysteresis
	for route := range t.Contacts {
		if c := &t.Contacts[route]; c.Locked && c.SNR > bar {
			rival, bar = route, c.SNR
		}
	}
	if rival != t.rival {
		t.rival, t.rivalSince = rival, t.Now
	}
	// Measurements come once a period, give or take the probes' own time.
	if rival == pursuit.Unattached || t.Now-t.rivalSince < t.Trigger-t.Site.Period/4 {
		return t.Serving
	}
	return rival
}
