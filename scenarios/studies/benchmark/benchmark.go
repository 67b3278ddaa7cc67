// Package benchmark scores precoders and channel estimators on random channels, against their counted operations.
// Start at [Precoders] and [Estimators].
package benchmark

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Trainer makes a model.
type Trainer = func(context.Context, learning.Settings) (*modelfile.Model, error)

// Settings is what a user may ask of a benchmark.
type Settings struct {
	Seed      uint64 // of the test channels, which no training has
	Channels  int    // in each case, 2 or more
	Trainings int    // the training seeds are 1 to this
	// Model returns the file of the model of a name, data set and training seed, which it may have to train.
	Model func(ctx context.Context, name, data string, seed uint64, train Trainer) (options.Path, error)
	// Done is told the title of each case that is finished.
	Done func(title string)
}

// Case is the methods' results on one set of channels.
type Case struct {
	Title     string `json:"title"`
	Reference string `json:"reference"` // the method whose rate is 100%
	Rows      []Row  `json:"rows"`
	Leads     []Lead `json:"leads"`
}

// Row is one method's result. One that learns has an entry for each training seed, and any other has one.
type Row struct {
	Method     string    `json:"method"`
	Rates      []float64 `json:"mean_rates"` // zero-forcing sum rates in b/s/Hz
	Percents   []float64 `json:"percents"`   // of the reference
	Operations float64   `json:"operations"` // for one channel

	samples [][]float64 // by training seed, each channel's rate
}

// Lead is one method's rate less another's, in percentage points of the reference.
type Lead struct {
	Method string  `json:"method"`
	Over   string  `json:"over"`
	Points float64 `json:"points"`
	// Low and High are the outermost bounds of the training seeds' paired 95% intervals.
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Verdict string  `json:"verdict"` // wins or loses if it does so with every training seed, and else ties
}

func (c *Case) row(method string) *Row {
	at := slices.IndexFunc(c.Rows, func(r Row) bool { return r.Method == method })
	if at < 0 {
		at, c.Rows = len(c.Rows), append(c.Rows, Row{Method: method})
	}
	return &c.Rows[at]
}

// add enters a method's rates, or those of its next training seed.
func (c *Case) add(method string, rates []float64, operations float64) {
	r := c.row(method)
	r.samples, r.Rates = append(r.samples, rates), append(r.Rates, stat.Mean(rates, nil))
	r.Operations += (operations - r.Operations) / float64(len(r.Rates))
}

// conclude works out the percentages, and a method's leads over others.
func (c *Case) conclude(method string, others ...string) {
	point := c.row(c.Reference).Rates[0] / 100
	for i := range c.Rows {
		c.Rows[i].Percents = floats.ScaleTo(make([]float64, len(c.Rows[i].Rates)), 1/point, c.Rows[i].Rates)
	}
	for _, other := range others {
		lead := Lead{Method: method, Over: other, Low: math.Inf(1), High: math.Inf(-1), Verdict: "ties"}
		own, theirs := c.row(method).samples, c.row(other).samples
		for seed, rates := range own {
			count := float64(len(rates))
			mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(rates)), rates, theirs[seed%len(theirs)]), nil)
			half := distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile(0.975) * deviation / math.Sqrt(count)
			lead.Points += mean / point / float64(len(own))
			lead.Low, lead.High = min(lead.Low, (mean-half)/point), max(lead.High, (mean+half)/point)
		}
		if lead.Low > 0 {
			lead.Verdict = "wins"
		} else if lead.High < 0 {
			lead.Verdict = "loses"
		}
		c.Leads = append(c.Leads, lead)
	}
}

// Figure draws each case's rates against operations. The budgets of one method make a curve.
func Figure(cases []Case) figure.Figure {
	f := figure.Figure{Name: "benchmark", Columns: 2}
	for _, c := range cases {
		panel := figure.Panel{Title: c.Title, X: figure.Axis{Title: "Operations for one channel", Log: true}, Y: figure.Axis{Title: "Sum rate (% of " + c.Reference + ")"}}
		for _, r := range c.Rows {
			name := curveOf(r.Method)
			if last := len(panel.Series) - 1; last < 0 || panel.Series[last].Name != name {
				panel.Series = append(panel.Series, figure.Series{Name: name, Style: figure.MarkedLine})
			}
			panel.Series[len(panel.Series)-1].Add(r.Operations, stat.Mean(r.Percents, nil))
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}
