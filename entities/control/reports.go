package control

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
)

// Report takes a terminal's position fix, as the terminal sends it.
func (p *Plant) Report(t *world.Terminal, report policies.Report) {
	if p.reports == nil {
		p.reports = make([][]policies.Report, len(p.Connections))
	}
	if len(p.reports[t.Index]) > 0 && !p.Link.carries(p.Connections[t.Index]) {
		return
	}
	p.reports[t.Index] = append(p.reports[t.Index], report)
	p.newestReport(t, report.At)
}

// newestReport returns a terminal's last report to have arrived. The first is known from the start.
func (p *Plant) newestReport(t *world.Terminal, now sim.Time) policies.Report {
	reports, stale := p.reports[t.Index], 0
	for stale+1 < len(reports) && reports[stale+1].At+t.Navigation.Delay+p.Link.Delay <= now {
		stale++
	}
	p.reports[t.Index] = slices.Delete(reports, 0, stale)
	return reports[0]
}
