package external

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Watched returns the link policy of a program that must be a predictor, whose steps are shown to watch.
func (c *Config) Watched(watch func(*gru.Step)) policies.LinkConfig { return &watched{c, watch} }

type watched struct {
	program *Config
	watch   func(*gru.Step)
}

func (w *watched) NewLink(site *policies.Site) (policies.Link, error) {
	return w.program.newLink(site, w.watch)
}

var errNoPredictor = errors.New("is a whole link policy, and only a predictor has logits to score; use skybeam compare")

// predicting is the part of a welcome that makes a link policy a predictor.
type predicting struct {
	TopK   *int  `json:"top_k"`
	Thrift *bool `json:"thrift"`
	// History is the metadata of the export that it learned from, if that was a history.
	History map[string]string `json:"history"`
}

func newPredictorLink(peer Peer, site *policies.Site, answer *welcome, watch func(*gru.Step)) (policies.Link, error) {
	usual, given := options.Defaults[gru.Probing](), answer.Predictor
	probing := gru.Probing{TopK: *cmp.Or(given.TopK, &usual.TopK), Thrift: *cmp.Or(given.Thrift, &usual.Thrift)}
	switch {
	case probing.TopK < 1 || probing.TopK > gru.Cells:
		return nil, fmt.Errorf("gave a top_k of %d; give 1 to %d", probing.TopK, gru.Cells)
	case given.History == nil:
		return gru.NewPredictorLink(site, probing, &stepPredictor{predictor: predictor{peer: peer, binary: answer.Binary}, site: site}, watch), nil
	case watch != nil:
		return nil, errors.New("has learned from a history, and this scenario's examples are flown; add --set learning.examples=history")
	}
	model, _, err := historyModel(peer, answer, func(ask func() error) error { return ask() })
	if err != nil {
		return nil, err
	}
	return model.NewLink(site, probing.TopK)
}

// predictor is a program that turns inputs into logits.
type predictor struct {
	peer   Peer
	binary bool
	out    outbox
	wide   []float64
}

type features struct {
	Now     *sim.Time        `json:"now_ps,omitempty"`
	Drones  []int            `json:"drones,omitempty"`
	Shape   []int            `json:"shape"`   // of the inputs, with the rows first
	Outputs int              `json:"outputs"` // logits wanted for each row
	Inputs  numbers[float64] `json:"inputs"`
}

type prediction struct {
	Logits numbers[float64] `json:"logits"`
	cost                    // of each row
}

// ask completes a message with the inputs, and fills logits from the answer. An error about a row calls it what name returns.
func (p *predictor) ask(logits, inputs []float32, message features, name func(row int) string) (policies.Cost, error) {
	rows := message.Shape[0]
	message.Outputs = len(logits) / rows
	message.Inputs = pack(&p.out, p.binary, float32Type, len(inputs), func(i int) float64 { return float64(inputs[i]) })
	var answer prediction
	var attached payload
	err := post(p.peer, &p.out, message)
	if err == nil {
		attached, err = receive(p.peer, &answer)
	}
	if err == nil {
		p.wide, err = answer.Logits.appendTo(p.wide[:0], attached)
	}
	if err != nil {
		return policies.Cost{}, err
	}
	if len(p.wide) != len(logits) {
		return policies.Cost{}, fmt.Errorf("gave %d logits for %d rows of inputs; give %d for each, in order", len(p.wide), rows, message.Outputs)
	}
	for i, logit := range p.wide {
		if !(math.Abs(logit) <= math.MaxFloat32) {
			return policies.Cost{}, fmt.Errorf("for %s: gave %v as logit %d; give a finite number that fits a float32", name(i/message.Outputs), logit, i%message.Outputs)
		}
		logits[i] = float32(logit)
	}
	// Checked here, since the operations that skybeam adds could hide a negative count.
	spent := answer.convert()
	return spent, spent.Check()
}

// stepPredictor is a [gru.Predictor].
type stepPredictor struct {
	predictor
	site           *policies.Site
	inputs, logits []float32
}

func (p *stepPredictor) Predict(steps []*gru.Step, costs []policies.Cost) error {
	message := features{Now: &steps[0].At, Shape: []int{len(steps), gru.Inputs}}
	p.inputs, p.logits = p.inputs[:0], slices.Grow(p.logits[:0], len(steps)*gru.Outputs)[:len(steps)*gru.Outputs]
	for _, step := range steps {
		message.Drones, p.inputs = append(message.Drones, step.Drone), append(p.inputs, step.Inputs[:]...)
	}
	spent, err := p.ask(p.logits, p.inputs, message, func(row int) string { return fmt.Sprintf("drone %q", p.site.Drones[steps[row].Drone].Name) })
	for row, step := range steps {
		costs[row] = spent
		copy(step.Logits[:], p.logits[row*gru.Outputs:])
	}
	return err
}
