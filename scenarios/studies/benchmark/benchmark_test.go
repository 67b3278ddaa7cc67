package benchmark

import (
	"context"
	"math"
	"path/filepath"
	"testing"

	"github.com/skybeam-sim/skybeam/policies/dlmdc/paper"
	"github.com/skybeam-sim/skybeam/scenarios/studies/precode"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Differences of 1, 2 and 3 have the interval 2 ± 4.303/√3, by Student's table.
func TestALeadMustHoldForEveryTrainingSeed(t *testing.T) {
	c := Case{Reference: "rule"}
	c.add("rule", []float64{90, 100, 110}, 1)
	c.add("weak", []float64{80, 90, 100}, 1)
	c.add("strong", []float64{110, 120, 130}, 1)
	c.add("learned", []float64{91, 102, 113}, 2)
	c.add("learned", []float64{96, 106, 116}, 4)
	c.conclude("learned", "rule", "weak", "strong")
	if l := c.Leads[0]; math.Abs(l.Low-(2-4.303/math.Sqrt(3))) > 1e-3 || l.High != 6 || l.Points != 4 {
		t.Errorf("the lead is %+v", l)
	}
	for i, want := range []string{"ties", "wins", "loses"} {
		if c.Leads[i].Verdict != want {
			t.Errorf("%+v, want that it %s", c.Leads[i], want)
		}
	}
	if r := c.row("learned"); r.Operations != 3 || r.Percents[1] != 106 {
		t.Errorf("the row is %+v", r)
	}
}

func TestNoPrecoderBeatsTheOptimum(t *testing.T) {
	settings := Settings{Seed: 1, Channels: 2, Trainings: 1, Done: func(string) {}}
	settings.Model = func(ctx context.Context, _, _ string, _ uint64, _ Trainer) (options.Path, error) {
		model, err := paper.Train(ctx, precode.SalehValenzuela.Draw(2, precode.PaperShape, 10).Examples(1, precode.PaperSNR), paper.Settings{Hidden: []int{2, 2}, Epochs: 1})
		if err != nil {
			return "", err
		}
		path := filepath.Join(t.TempDir(), "paper.safetensors")
		return options.Path(path), model.File("").Write(path)
	}
	cases, err := Precoders(t.Context(), settings, PrecoderTrainers{})
	if err != nil {
		t.Fatal(err)
	}
	best := cases[0].row("exhaustive").Rates[0]
	for _, r := range cases[0].Rows {
		if r.Rates[0] > best+1e-9 {
			t.Errorf("%s has %v, over the optimum of %v", r.Method, r.Rates[0], best)
		}
	}
	if curve := Figure(cases).Panels[1].Series[3]; curve.Name != "refine" || len(curve.X) != 4 || curve.X[3] < 8*curve.X[0] {
		t.Errorf("the budgets of refine are drawn as %+v", curve)
	}
}
