package external

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/history"
)

// WithHistoryModel starts a predictor that has learned from a history, outside any run. It hands
// use the predictor as a model, beside a file of its metadata alone, and then ends the program.
func (c *Config) WithHistoryModel(use func(*history.Model, *modelfile.Model) error) error {
	p, err := c.start()
	if err != nil {
		return err
	}
	var model *history.Model
	var file *modelfile.Model
	if err := p.begin("the predictor", func() error {
		answer, err := greet(p, greeting{Protocol: Version, Slot: "link"}, &source{})
		if err != nil {
			return err
		}
		if answer.Predictor == nil || answer.Predictor.History == nil {
			return errors.New("is no predictor of a history, which these examples are; give it its export's metadata as history, or score it in a scenario of flown examples")
		}
		model, file, err = historyModel(p, answer, func(ask func() error) error { return p.within(p.answer, ask) })
		return err
	}); err != nil {
		return err
	}
	return cmp.Or(use(model, file), p.Close())
}

// historyModel returns the model that a welcome describes. Each of its exchanges goes through guard.
func historyModel(peer Peer, answer *welcome, guard func(ask func() error) error) (*history.Model, *modelfile.Model, error) {
	if answer.Predictor.Thrift != nil {
		return nil, nil, errors.New("gave thrift, which has no effect with a history; leave it out")
	}
	metadata := answer.Predictor.History
	file := &modelfile.Model{Policy: metadata["policy"], TrainedOn: metadata["trained_on"], Metadata: metadata}
	model, err := history.WithPredictor(file, &windowPredictor{predictor{peer: peer, binary: answer.Binary}, guard})
	if err != nil {
		return nil, nil, fmt.Errorf("gave a history that isn't the metadata of such an export: %w", err)
	}
	return model, file, nil
}

// windowPredictor is a [history.Predictor].
type windowPredictor struct {
	predictor
	guard func(ask func() error) error
}

func (p *windowPredictor) Predict(logits, inputs []float32, rows int) (spent policies.Cost, err error) {
	message := features{Shape: []int{rows, history.Window, len(inputs) / (rows * history.Window)}}
	err = p.guard(func() (err error) {
		spent, err = p.ask(logits, inputs, message, func(row int) string { return fmt.Sprint("row ", row) })
		return err
	})
	return spent, err
}
