package flown

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
)

const (
	// trialShare is the part of a round that a trial flies.
	trialShare = 0.2
	// fewestTrialWorlds are needed to tell a difference from the luck of the worlds.
	fewestTrialWorlds = 4
	// negligible is a difference of merit: 1% of the throughput, or 0.05 points of outage.
	negligible = 0.01
)

// try tunes a copy of the first model for one short round. The course is settled if that changes nothing that
// matters, and if the twin, whose lead would show that there is something to learn, flies no better.
func (c *course) try(ctx context.Context, settings learning.Settings) (t *trainer, settled bool, err error) {
	part := func(worlds int) int { return min(worlds, max(fewestTrialWorlds, int(trialShare*float64(worlds)))) }
	trial, progress := *c, settings.Progress
	trial.rounds, trial.flown, trial.validated, trial.remembered = 1, part(c.flown), part(c.validated), part(c.remembered)
	settings.Progress = nil
	t = trial.newTrainer(settings, "trial")
	if t.best, err = c.first.File(); err != nil {
		return t, false, err
	}
	copied, err := gru.Load(t.best)
	if err != nil {
		return t, false, err
	}
	t.model = *copied
	if progress != nil {
		progress(0, fmt.Sprintf("trying a short round, of %d worlds", trial.flown))
	}
	if err := t.run(ctx); err != nil {
		return t, false, err
	}
	before, after := t.examined[0], t.examined[1]
	settled = max(lead(after, before), lead(before, after), lead(t.twin, before)) < negligible
	if t.Progress = progress; settled && progress != nil {
		progress(1, fmt.Sprintf("the built-in network already suits %s: %v in validation, %v after that round, and %v without the network", c.subject, before, after, t.twin))
	}
	return t, settled, nil
}

// lead returns the most by which one policy may be ahead of another: the mean difference and two standard errors.
func lead(one, other validation) float64 {
	differences := floats.SubTo(make([]float64, len(one.merits)), one.merits, other.merits)
	mean, deviation := stat.MeanStdDev(differences, nil)
	return mean + 2*deviation/math.Sqrt(float64(len(differences)))
}
