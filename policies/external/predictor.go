package external

import (
	"cmp"
	"errors"
	"fmt"
	"math"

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

// predicting is the part of a welcome that makes a link policy a predictor. It has the options of gru.
type predicting struct {
	TopK   *int  `json:"top_k"`
	Thrift *bool `json:"thrift"`
}

func newPredictorLink(peer Peer, site *policies.Site, answer *welcome, watch func(*gru.Step)) (policies.Link, error) {
	usual := options.Defaults[gru.Probing]()
	probing := gru.Probing{TopK: *cmp.Or(answer.Predictor.TopK, &usual.TopK), Thrift: *cmp.Or(answer.Predictor.Thrift, &usual.Thrift)}
	if probing.TopK < 1 || probing.TopK > gru.Cells {
		return nil, fmt.Errorf("gave a top_k of %d; give 1 to %d", probing.TopK, gru.Cells)
	}
	return gru.NewPredictorLink(site, probing, &predictor{peer: peer, site: site, binary: answer.Binary}, watch), nil
}

// predictor is a [gru.Predictor].
type predictor struct {
	peer   Peer
	site   *policies.Site
	binary bool
	out    outbox
	logits []float64
}

type features struct {
	Now    sim.Time         `json:"now_ps"`
	Drones []int            `json:"drones"`
	Inputs numbers[float64] `json:"inputs"`
}

type prediction struct {
	Logits numbers[float64] `json:"logits"`
	cost                    // of each row
}

func (p *predictor) Predict(steps []*gru.Step, costs []policies.Cost) error {
	message := features{Now: steps[0].At, Drones: make([]int, len(steps))}
	for row, step := range steps {
		message.Drones[row] = step.Drone
	}
	message.Inputs = pack(&p.out, p.binary, float32Type, len(steps)*gru.Inputs, func(i int) float64 { return float64(steps[i/gru.Inputs].Inputs[i%gru.Inputs]) })
	if err := post(p.peer, &p.out, message); err != nil {
		return err
	}
	var answer prediction
	attached, err := receive(p.peer, &answer)
	if err != nil {
		return err
	}
	if p.logits, err = answer.Logits.appendTo(p.logits[:0], attached); err != nil {
		return err
	}
	if len(p.logits) != len(steps)*gru.Outputs {
		return fmt.Errorf("gave %d logits for %d rows of inputs; give %d for each, in order", len(p.logits), len(steps), gru.Outputs)
	}
	// Checked here, since the operations that skybeam adds could hide a negative count.
	spent := answer.convert()
	if err := spent.Check(); err != nil {
		return err
	}
	for row, step := range steps {
		costs[row] = spent
		for i, logit := range p.logits[row*gru.Outputs:][:gru.Outputs] {
			if !(math.Abs(logit) <= math.MaxFloat32) {
				return fmt.Errorf("for drone %q: gave %v as logit %d; give a finite number that fits a float32", p.site.Drones[step.Drone].Name, logit, i)
			}
			step.Logits[i] = float32(logit)
		}
	}
	return nil
}
