package world

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// Budget is a [LinkBudget] item by item. Through surfaces the figures add up all hops, and active surfaces
// add to the gain and to the noise. The SNR is the power and the three gains, less the five losses and the noise.
// On a relay's route the figures are those from the relay on.
type Budget struct {
	Route       string        `json:"route"`
	Blocked     bool          `json:"blocked"` // a building stands on a hop
	Distance    float64       `json:"distance_m"`
	Power       float64       `json:"tx_power_dbm"`
	Spreading   units.DB      `json:"spreading_db"`
	Gas         units.DB      `json:"gas_db"`
	Rain        units.DB      `json:"rain_db"`
	Fog         units.DB      `json:"fog_db"`
	Diffraction traces.Figure `json:"diffraction_db"`
	TxGain      traces.Figure `json:"tx_gain_dbi"`
	SurfaceGain traces.Figure `json:"surface_gain_db"`
	RxGain      traces.Figure `json:"rx_gain_dbi"`
	Noise       float64       `json:"noise_dbm"`
	SNR         traces.Figure `json:"snr_db"`
	// BackhaulSNR is that of the weakest backhaul on the way to a relay, by its best route. It is NaN for other stations.
	BackhaulSNR traces.Figure `json:"backhaul_snr_db"`
}

// Budgeter itemises every route's budget at many positions. It is not safe for concurrent use.
type Budgeter struct {
	world   *World
	budgets []LinkBudget         // by route
	feeds   []Budget             // by route: the items up to its last surface
	rays    []*channel.Geometric // by node
	lasts   []HopLoss            // by node, to the latest position
	blocked []bool
}

// NewBudgeter returns a Budgeter for a plan's first terminal, with the surfaces
// where they start under a seed, and no moving blockers.
func NewBudgeter(plan *Plan, seed uint64) *Budgeter {
	plan = plan.WithTerminals(plan.Terminals[0])
	plan.Blockers = nil
	w := New(plan, seed)
	b := &Budgeter{world: w, feeds: make([]Budget, len(w.Routes)), lasts: make([]HopLoss, len(w.Nodes)), blocked: make([]bool, len(w.Nodes))}
	for range w.Nodes {
		b.rays = append(b.rays, channel.NewGeometric(&w.environment))
	}
	for i, r := range w.Routes {
		budget := w.Budget(r, r.Station.FeedGain, 0)
		b.budgets, b.feeds[i] = append(b.budgets, budget), b.itemiseFeed(r)
	}
	for i, r := range w.Routes {
		if b.feeds[i].BackhaulSNR = traces.Figure(math.NaN()); r.Station.Donor != nil {
			b.feeds[i].BackhaulSNR = traces.Figure(b.backhaulSNR(r.Station))
		}
	}
	return b
}

// itemiseFeed returns a route's items up to its last surface.
func (b *Budgeter) itemiseFeed(r *Route) Budget {
	w, items := b.world, Budget{Route: r.Name}
	for i, hop := range r.Hops {
		before := *r
		before.Surfaces = r.Surfaces[:i]
		budget, from, to := w.Budget(&before, r.Station.FeedGain, 0), hop.From.State(0).Planned, hop.To.State(0).Planned
		path := w.TraceHop(hop, from, to)
		b.addHop(&items, &budget, &path, w.Plan.City.Blocked(from, to))
	}
	return items
}

func (b *Budgeter) backhaulSNR(relay *Station) units.DB {
	w, t, best := b.world, relay.Backhaul, units.DB(math.Inf(-1))
	for _, r := range w.Routes {
		if t.MayUse(r) {
			budget := &b.budgets[r.Index]
			last := traceHop(b.rays[r.Last.Node.Index], budget.last, t.State(0).Planned, w.Radio.Carrier)
			best = max(best, budget.snrOver(&last, t.PeakGain, t.SNRPerGain(r.Station)))
		}
	}
	if relay.Donor.Donor != nil {
		return min(best, b.backhaulSNR(relay.Donor))
	}
	return best
}

// AppendAt appends each route's budget for a terminal at a position.
func (b *Budgeter) AppendAt(dst []Budget, at r3.Vec) []Budget {
	w := b.world
	for i, node := range w.Nodes {
		from := node.State(0).Planned
		b.lasts[i], b.blocked[i] = traceHop(b.rays[i], from, at, w.Radio.Carrier), w.Plan.City.Blocked(from, at)
	}
	for _, r := range w.Routes {
		dst = append(dst, b.itemise(r))
	}
	return dst
}

func (b *Budgeter) itemise(r *Route) Budget {
	t, budget, items := b.world.Terminals[0], &b.budgets[r.Index], b.feeds[r.Index]
	last := &b.lasts[r.Last.Node.Index]
	b.addHop(&items, budget, last, b.blocked[r.Last.Node.Index])
	if items.RxGain = traces.Figure(units.Decibels(t.PeakGain)); !budget.relayed {
		items.SurfaceGain = traces.Figure(math.NaN())
	}
	power, noise := t.Powers(r.Station, b.world.uplink)
	if b.world.uplink {
		items.TxGain, items.RxGain = items.RxGain, items.TxGain
	}
	if budget.active != nil {
		passive := *budget
		passive.active = nil
		gain, rise := budget.active.boost(passive.snrOver(last, t.PeakGain, 1).Ratio(), t.SNRPerGain(r.Station))
		items.SurfaceGain, noise = items.SurfaceGain+traces.Figure(units.Decibels(gain)), noise*rise
	}
	items.Power, items.Noise = units.Watts(power).DBm(), units.Watts(noise).DBm()
	items.SNR = traces.Figure(budget.snrOver(last, t.PeakGain, t.SNRPerGain(r.Station)))
	return items
}

// addHop adds a hop that starts at a budget's last panel, with that panel's gain.
func (b *Budgeter) addHop(items *Budget, budget *LinkBudget, hop *HopLoss, blocked bool) {
	if budget.relayed {
		items.SurfaceGain += traces.Figure(units.Decibels(budget.lastGain(hop)))
	} else {
		items.TxGain = traces.Figure(units.Decibels(budget.lastGain(hop) * budget.frontEnd))
	}
	spreading := phy.FreeSpaceLoss(units.Metres(hop.Distance), b.world.Radio.Carrier)
	gas, rain, fog := b.world.Plan.Air.Losses(hop.Length, hop.Direction)
	items.Blocked = items.Blocked || blocked
	items.Distance, items.Spreading = items.Distance+hop.Distance, items.Spreading+spreading
	items.Gas, items.Rain, items.Fog = items.Gas+gas, items.Rain+rain, items.Fog+fog
	if extra := -units.Decibels(hop.Amplitude*hop.Amplitude) - spreading; extra > 1e-9 {
		items.Diffraction += traces.Figure(extra)
	}
}
