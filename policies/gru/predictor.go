package gru

import (
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/pursuit"
)

// Predictor takes the place of gru's network for one run, and keeps any state of its own by drone.
type Predictor interface {
	// Predict fills the Logits of steps that are due at one instant, and the cost of each.
	// No drone has two of them. It must keep neither slice.
	Predict(steps []*Step, costs []policies.Cost) error
}

// NewPredictorLink returns gru with a predictor in place of its network, and all else the same. The watch is as in [Policy].
func NewPredictorLink(site *policies.Site, probing Probing, predictor Predictor, watch func(*Step)) policies.Link {
	b := &batch{predictor: predictor}
	b.Policy = (&Policy{Probing: probing, Watch: watch}).pursue(site, b)
	return b
}

// batch gathers the steps of one instant for a predictor.
type batch struct {
	pursuit.Policy
	predictor Predictor
	guides    []*guide // in the order of the observations, as are the steps and the costs
	steps     []*Step
	costs     []policies.Cost
}

func (b *batch) ask(g *guide) {
	b.guides, b.steps, b.costs = append(b.guides, g), append(b.steps, &g.step), append(b.costs, policies.Cost{})
}

func (b *batch) Decide(observations []policies.Observation, decisions []policies.Decision) error {
	b.guides, b.steps, b.costs = b.guides[:0], b.steps[:0], b.costs[:0]
	if err := b.DecideTogether(observations, decisions, b.predict); err != nil {
		return err
	}
	row := 0
	for i := range observations {
		if row < len(b.steps) && b.steps[row].Drone == observations[i].Drone {
			decisions[i].Cost.Latency = b.costs[row].Latency
			row++
		}
	}
	return nil
}

func (b *batch) predict() error {
	if len(b.steps) == 0 {
		return nil
	}
	if err := b.predictor.Predict(b.steps, b.costs); err != nil {
		return err
	}
	for row, g := range b.guides {
		g.Operations += b.costs[row].Operations
		g.conclude()
	}
	return nil
}
