package estimation

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/skybeam-sim/skybeam/internal/vector"
)

// rule is what the twin has in place of the networks, the same at every stage. A direction's gain is a
// logistic function of the network's inputs, and the stages are joined as in orthogonal AMP (Ma and Ping, 2017).
type rule struct {
	Weights [inputCount]float32 `json:"weights"`
	Bias    float32             `json:"bias"`
	// Onsager times the mean gain is taken off every gain, and the rest is scaled up to match, and by Boost.
	Onsager float32 `json:"onsager"`
	Boost   float32 `json:"boost"`
}

// firstRule is where fitting starts: a long search's result on UMi channels without line of sight.
var firstRule = rule{Weights: [inputCount]float32{1.25, 1.6, -0.4, 0.95, -1.6, 1.9, 0.25, 0, 1.45, 2.1}, Bias: -0.25, Onsager: 2, Boost: 1}

// ruleStages is twice the network's, which the twin can afford in fewer operations.
const ruleStages = 8

// ruleCost is the operations for a direction, with 12 for the logistic function.
const ruleCost = 2*inputCount + 12 + 2

// apply fills a stage's outputs, and uses gains as scratch.
func (r *rule) apply(s *stage, gains []float32, last bool) {
	for j := range gains {
		logit := r.Bias
		for k, input := range s.inputs[j*inputCount:][:inputCount] {
			logit += r.Weights[k] * input
		}
		gains[j] = max(logit, -30) // or products would be subnormal, and slow
	}
	vector.Sigmoid(gains, gains)
	onsager, scale := float32(0), float32(1/outputScale)
	if !last {
		total, _, _ := vector.Moments(gains, gains, 0)
		onsager = min(0.9, r.Onsager*total/float32(len(gains)))
		scale *= r.Boost / (1 - onsager)
	}
	for j, gain := range gains {
		s.outputs[j*outputCount+outView], s.outputs[j*outputCount+outFeedback] = scale*gain, -scale*onsager
	}
}

func (r *rule) constants() []*float32 {
	all := []*float32{&r.Bias, &r.Onsager, &r.Boost}
	for k := range r.Weights {
		all = append(all, &r.Weights[k])
	}
	return all
}

// fit is a random search with momentum, in shrinking steps. miss is told the share of it that is done, and judges the rule as it stands.
func (r *rule) fit(ctx context.Context, trials int, random *rand.Rand, miss func(done float64) float64) {
	const firstStep, lastStep = 0.4, 0.05
	constants, least := r.constants(), miss(0)
	momentum, move := make([]float32, len(constants)), make([]float32, len(constants))
	for trial := 0; trial < trials && ctx.Err() == nil; trial++ {
		before, done := *r, float64(trial)/float64(trials)
		for k, constant := range constants {
			if move[k] = momentum[k] * random.Float32(); random.IntN(3) == 0 {
				move[k] += float32(firstStep * math.Pow(lastStep/firstStep, done) * random.NormFloat64())
			}
			*constant += move[k]
		}
		if now := miss(done); now < least {
			least = now
			vector.Add(momentum, move)
			vector.Scale(momentum, 0.5)
		} else {
			*r = before
			vector.Scale(momentum, 0.9)
		}
	}
}
