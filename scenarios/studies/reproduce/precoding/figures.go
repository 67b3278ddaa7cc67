package precoding

import (
	"strconv"

	"github.com/skybeam-sim/skybeam/phy/precoding"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/reproduce"
	"github.com/skybeam-sim/skybeam/sim/units"
)

const rateAxis = "Sum rate (b/s/Hz)"

// figures are named after the paper's own.
func figures(small, big, cellular *trial) []figure.Figure {
	return []figure.Figure{
		{Name: "figure3-learning", Panels: []figure.Panel{small.learning()}},
		{Name: "table1-accuracy", Panels: []figure.Panel{small.accuracies()}},
		{Name: "table2-speed", Panels: []figure.Panel{small.speeds(), big.speeds()}},
		{Name: "figure4-rates", Panels: []figure.Panel{small.rates(), big.rates()}},
		{Name: "figure5-cdf", Panels: []figure.Panel{small.distribution()}},
		{Name: "figure6-learning-3gpp", Panels: []figure.Panel{cellular.learning()}},
		{Name: "figure7-rates-3gpp", Panels: []figure.Panel{cellular.rates()}},
	}
}

func (t *trial) learning() figure.Panel {
	t.training.Name, t.validation.Name = "training", "validation"
	guess := figure.Series{Name: "always a half", X: []float64{1, float64(len(t.training.X))}, Y: []float64{0.25, 0.25}}
	return figure.Panel{Title: paper.Name + ": " + t.title, X: figure.Axis{Title: "Epoch"}, Y: figure.Axis{Title: "Mean squared error"}, Series: []figure.Series{t.training, t.validation, guess}}
}

func (t *trial) accuracies() figure.Panel {
	panel := figure.Panel{Title: t.title, X: figure.Axis{Title: "Element"}, Y: figure.Axis{Title: "Set as CEO sets it (%)"}}
	for _, method := range []string{again, paper.Name, dlmdc.Name, dlmdc.Twin} {
		series := figure.Series{Name: method, Style: figure.Points}
		for element, share := range t.agreement(method) {
			series.Add(float64(element+1), share)
		}
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, figure.Series{Name: "claimed", X: []float64{1, float64(t.test.Elements)}, Y: []float64{99, 99}})
	return panel
}

func (t *trial) speeds() figure.Panel {
	return t.byMethod(figure.Panel{X: figure.Axis{Title: "Operations for one channel", Log: true}, Y: figure.Axis{Title: rateAxis}}, func(method string) figure.Series {
		return figure.Series{Style: figure.Points, X: []float64{t.results[method].MeanOperations}, Y: []float64{t.results[method].MeanRate}}
	})
}

// rates scores the same patterns at each SNR, as the best pattern doesn't depend on it.
func (t *trial) rates() figure.Panel {
	return t.byMethod(figure.Panel{X: figure.Axis{Title: "SNR (dB)"}, Y: figure.Axis{Title: rateAxis}}, func(method string) figure.Series {
		series := figure.Series{Style: figure.MarkedLine}
		for snr := units.DB(-10); snr <= 10; snr += 2.5 {
			sum := 0.0
			for sample, pattern := range t.results[method].Patterns {
				sum += precoding.SumRate(t.test.Sample(sample), pattern, t.test.Users, t.test.Chains, 1, snr.Ratio())
			}
			series.Add(float64(snr), sum/float64(t.test.Samples))
		}
		return series
	})
}

func (t *trial) distribution() figure.Panel {
	return t.byMethod(figure.Panel{X: figure.Axis{Title: "Sum rate at 5 dB (b/s/Hz)"}, Y: figure.Axis{Title: "Share of channels"}}, func(method string) figure.Series {
		return figure.CDF(method, t.results[method].Rates)
	})
}

func (t *trial) byMethod(panel figure.Panel, draw func(method string) figure.Series) figure.Panel {
	panel.Title = t.title
	for _, method := range methods {
		series := draw(method)
		series.Name = method
		panel.Series = append(panel.Series, series)
	}
	return panel
}

// runTimes is the one result that depends on the machine.
func runTimes(trials ...*trial) reproduce.Table {
	table := reproduce.Table{Name: "table2-run-times", Rows: [][]string{{"elements", "channels", "method", "seconds", "times_as_fast_as_ceo"}}}
	for _, t := range trials {
		for _, method := range methods {
			seconds := t.results[method].Seconds
			table.Rows = append(table.Rows, []string{
				strconv.Itoa(t.test.Elements), strconv.Itoa(t.test.Samples), method, figure.Number(seconds), figure.Number(t.results[teacher].Seconds / seconds),
			})
		}
	}
	return table
}
