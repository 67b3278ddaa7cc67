package link_test

import (
	"math"
	"slices"
	"testing"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/internal/fixture"
	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// network has each terminal aimed on the direct route of the station that a function names, in groups of so many.
func network(plan *entities.Plan, size int, stationOf func(terminal int) int) (*link.Scratch, []*link.Group) {
	w := world.New(plan.World(), 1)
	medium := link.NewMedium(w, plan.LinkModel())
	var groups []*link.Group
	equipment := map[int]*link.Equipment{}
	for _, t := range w.Terminals {
		station := stationOf(t.Index)
		if equipment[station] == nil {
			equipment[station], _ = link.NewEquipment(&plan.Stations[station].Spec.FrontEndSpec, w, w.Stations[station], false)
		}
		if t.Index%size == 0 {
			groups = append(groups, &link.Group{FrontEnd: equipment[station].NewFrontEnd()})
		}
		g, r := groups[len(groups)-1], w.Routes[station]
		l, rays := &link.Link{Terminal: t, Group: g}, t.Channel(r.Last.Node, 0)
		beam := policies.Beam{Route: r.Index, Index: r.NearestBeam(&rays.Paths[0], 0)}
		l.Steer(beam, link.ConfigOf(r, beam, 0))
		l.Attach(r)
		if g.Links = append(g.Links, l); medium.Scheduled != nil {
			medium.Scheduled[station] = g
		}
	}
	return medium.NewScratch(), groups
}

func first(int) int { return 0 }

func dB(ratio float64) float64 { return 10 * math.Log10(ratio) }

// 20 dBm, 35.07 and 23.03 dBi, 118.47 dB of spreading and −73.98 dBm of noise.
const boresight = 33.614

func TestALoneLinkHasItsBudget(t *testing.T) {
	s, groups := network(fixture.Plan("surfaces=[]", "radio.rate={model: shannon, cap: 20}"), 1, first)
	s.Evaluate(groups[0], 0)
	l := groups[0].Links[0]
	fixture.Near(t, "the SNR", dB(l.SNR), boresight, 0.005)
	fixture.Near(t, "the b/s/Hz, 3 dB from Shannon's", l.Efficiency, math.Log2(1+math.Pow(10, (boresight-3)/10)), 0.002)

	l.Interrupted = true
	if s.Evaluate(groups[0], 0); l.Quality != (link.Quality{}) {
		t.Errorf("an interrupted link has %+v", l.Quality)
	}
}

// Main lobe to main lobe, a station twice as far is 6.02 dB weaker.
func TestAScheduledCellInterferes(t *testing.T) {
	plan := fixture.Plan("surfaces=[]", "drones.scout.count=2", "stations=[{name: a, position: [0, 0, 40]}, {name: b, position: [-100, 0, 40]}]")
	s, groups := network(plan, 1, func(terminal int) int { return terminal })
	s.Evaluate(groups[0], 0)
	fixture.Near(t, "the SINR", dB(groups[0].Links[0].SINR), 6.02, 0.02)
	s.Scheduled[1] = nil
	s.Evaluate(groups[0], 0)
	fixture.Near(t, "the SINR while the other is silent", dB(groups[0].Links[0].SINR), boresight, 0.005)
}

func TestStreamsThatCannotBeToldApartTakeTurns(t *testing.T) {
	s, groups := network(fixture.Plan("surfaces=[]", "stations.bs.rf_chains=2", "drones.scout.count=2"), 2, first)
	s.Evaluate(groups[0], 0)
	for _, l := range groups[0].Links {
		fixture.Near(t, "the SNR with all the power", dB(l.SNR), boresight, 0.005)
		fixture.Near(t, "half of the cap", l.Efficiency, 4, 1e-9)
	}
	groups[0].Links[1].Detach()
	s.Evaluate(groups[0], 0)
	fixture.Near(t, "the same beside a link that has no route", groups[0].Links[0].Efficiency, 4, 1e-9)
}

func TestTheThresholdIsWhereTheLawFirstCarries(t *testing.T) {
	fixture.Near(t, "Shannon's", dB(link.Threshold(fixture.Plan().Law, -8)), -8, 1e-12)
	// NR's lowest step, 120/1024 × 2 b/s/Hz, 3 dB from Shannon's bound.
	fixture.Near(t, "NR's", dB(link.Threshold(fixture.Plan("radio.rate=nr").Law, -8)), dB(math.Exp2(240.0/1024)-1)+3, 0.01)
}

func TestGroupsMayBeEvaluatedInAnyOrder(t *testing.T) {
	for _, direction := range []string{"downlink", "uplink"} {
		plan := fixture.Plan("surfaces=[]", "radio.direction="+direction, "drones.scout.count=12",
			"drones.scout.mobility={model: random-waypoint, min: [50, -50, 10], max: [100, 50, 80]}",
			"stations=[{name: a, position: [0, 0, 40], rf_chains: 2, estimation_error: -20dB}, {name: b, position: [-50, 0, 40], rf_chains: 2, estimation_error: -20dB}]")
		evaluated := func(order []int) (qualities []link.Quality) {
			s, groups := network(plan, 2, func(terminal int) int { return terminal / 6 })
			for now := sim.Time(0); now < 5*sim.Millisecond; now += sim.Millisecond {
				for _, i := range order {
					s.Medium.NewScratch().Evaluate(groups[i], now)
				}
			}
			for _, g := range groups {
				qualities = append(qualities, g.Links[0].Quality, g.Links[1].Quality)
			}
			return qualities
		}
		want := evaluated([]int{0, 1, 2, 3, 4, 5})
		if got := evaluated([]int{4, 2, 5, 0, 3, 1}); !slices.Equal(got, want) || !want[0].Usable() {
			t.Errorf("on the %s:\n%v\n%v", direction, got, want)
		}
	}
}
