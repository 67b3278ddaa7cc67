package history

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/policies"
)

// Predictor takes the place of the network of [Offset].
type Predictor interface {
	// Predict fills a row of logits for each window of the inputs, which are rows × [Window] × inputs. It returns the cost of one row.
	Predict(logits, inputs []float32, rows int) (policies.Cost, error)
}

// WithPredictor returns the model that a file's metadata describe, with a predictor for its network.
func WithPredictor(file *modelfile.Model, predictor Predictor) (*Model, error) {
	layout, err := loadLayout(file)
	if err != nil {
		return nil, err
	}
	if layout.Policy != Offset {
		return nil, fmt.Errorf("the export is for %s, and a predictor takes the inputs of %s; export again without --policy", layout.Policy, Offset)
	}
	return &Model{Layout: layout, outside: &outside{predictor: predictor}}, nil
}

// Err returns the first failure of the model's predictor, after which it forecasts nothing.
func (m *Model) Err() error {
	if m.outside == nil {
		return nil
	}
	return m.outside.err
}

type outside struct {
	predictor Predictor
	cost      policies.Cost // of a row of the last batch
	err       error
}

func (o *outside) infer(logits, inputs []float32, rows int) (succeeded bool) {
	if o.err == nil {
		o.cost, o.err = o.predictor.Predict(logits, inputs, rows)
	}
	return o.err == nil
}
