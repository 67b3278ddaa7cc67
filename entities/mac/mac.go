package mac

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/link"
	"github.com/skybeam-sim/skybeam/entities/traffic"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/parallel"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Config is what one run's MAC is built from.
type Config struct {
	Clock   sim.Scheduler
	Scratch *link.Scratch // for the readings of probes
	Pool    *parallel.Pool
	Probe   Probe
	// End bounds the probes that are measured ahead, since looking at a channel may raise a caveat.
	End sim.Time

	Cells     []CellConfig     // by station
	Bearers   []traffic.Bearer // by terminal, but for backhauls
	Switching Switching
	// InBand says that reports and commands travel on the links, so that all are evaluated both ways.
	InBand bool
	// SurfaceWatts is what each surface's elements draw while they hold a pattern.
	SurfaceWatts []float64
}

// MAC is the medium access of all stations.
type MAC struct {
	Accounts []*Account // by terminal
	Cells    []*Cell    // by station
	Turns    []*Turns   // one line for each face of a surface, or for all that chains join

	// OnSwitch, unless nil, is told of each pattern that a surface sets for a terminal.
	OnSwitch func(surface *world.Surface, terminal int, takes sim.Time)
	// OnProbe, unless nil, is told of each probe. One that goes unheard reads −Inf.
	OnProbe func(terminal int, reading policies.Reading)
	// Listener must be set before any probes are ordered.
	Listener ProbeListener

	clock     sim.Scheduler
	end       sim.Time
	medium    *link.Medium
	bandwidth float64
	prober    prober
	drawing   *parallel.Loop // of each cell's scheduled group

	turnsOf      []*Turns        // by route
	passing      []world.Passing // by node: the pattern with which a surface of a chain passes the wave on
	surfaceWatts []float64
	relays       []*relay
	reverses     bool // some terminal sends against the radio's direction
	err          error
}

// New returns a MAC in which no terminal has a station yet; see [MAC.Start].
func New(config Config) *MAC {
	w := config.Scratch.World
	m := &MAC{clock: config.Clock, end: config.End, medium: config.Scratch.Medium, bandwidth: float64(w.Radio.Bandwidth), surfaceWatts: config.SurfaceWatts}
	m.reverses = slices.ContainsFunc(config.Bearers, traffic.Bearer.Reverses)
	m.prober = m.newProber(config.Probe, config.Scratch, config.Pool)
	m.drawing = config.Pool.NewLoop(func(_, from, to int) { m.draw(from, to) })
	for i, station := range w.Stations {
		m.Cells = append(m.Cells, m.newCell(station, config.Cells[i]))
	}
	m.newLines(config.Switching)
	for i, terminal := range w.Terminals {
		if terminal.Relay == nil {
			m.Accounts = append(m.Accounts, m.newAccount(terminal, config.Bearers[i]))
		} else {
			m.addRelay(terminal)
		}
		m.Accounts[i].Duplex = config.InBand || m.Accounts[i].bearer.Reverses()
		m.medium.AnyDuplex = m.medium.AnyDuplex || m.Accounts[i].Duplex
	}
	return m
}

// Start gives each terminal the station whose airtime it shares until it has a route.
func (m *MAC) Start(homeOf func(*world.Terminal) *world.Station) {
	for _, a := range m.Accounts {
		home := m.Cells[homeOf(a.Terminal).Index]
		home.roster = append(home.roster, a)
	}
	for _, c := range m.Cells {
		c.regroup(slices.Clone(c.roster))
	}
}

// Err returns a scheduler's failure, after which nothing is granted.
func (m *MAC) Err() error { return m.err }

// AccountOf returns a link's account.
func (m *MAC) AccountOf(l *link.Link) *Account { return m.Accounts[l.Terminal.Index] }

// BeginFrame has the relays forward, draws the groups that other cells hear in the coming frame, and advances the routes through surfaces that are in use.
func (m *MAC) BeginFrame(now sim.Time) {
	for _, r := range m.relays {
		r.sync()
	}
	switch cells := len(m.medium.Scheduled); {
	case cells == 0:
	case len(m.relays) > 0 || m.medium.World.HasBatteries(): // an account then reads more than its own cell
		m.draw(0, cells)
	default:
		m.drawing.Run(cells)
	}
	for _, turns := range m.Turns {
		for _, user := range turns.users {
			user.Route.Advance(now)
		}
	}
}

func (m *MAC) draw(from, to int) {
	for i := from; i < to; i++ {
		m.medium.Scheduled[i] = m.Cells[i].drawScheduled()
	}
}

// EndFrame has each scheduler share out the coming frame, once the links have been evaluated.
func (m *MAC) EndFrame() {
	for _, c := range m.Cells {
		if c.lending != nil {
			c.scheduleFrame()
		}
	}
}
