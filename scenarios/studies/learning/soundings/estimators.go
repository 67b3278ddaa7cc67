package soundings

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/phy/precoding"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/dlmdc"
	"github.com/skybeam-sim/skybeam/sim"
)

// The names of what stands beside the estimators.
const (
	TrueChannel = "true channel"
	LearnedTwin = estimation.Learned + ":network=false"
)

// Estimated is what dl-mdc reaches from one estimator's channels.
type Estimated struct {
	Estimator  string    `json:"estimator"`
	MeanRate   float64   `json:"mean_rate"`  // zero-forcing sum rate in b/s/Hz, on the true channel
	Operations float64   `json:"operations"` // of the estimator, for all users of a sounding
	Rates      []float64 `json:"-"`
}

// ScoreRules scores the true channel, and the estimators that need no model.
func (s *Site) ScoreRules(ctx context.Context) ([]Estimated, error) {
	return s.scoreEach(ctx, []string{TrueChannel, estimation.LeastSquares, estimation.Sparse}, nil, estimation.NewLeastSquares(s.Design), estimation.NewSparse(s.Design))
}

// ScoreModel scores a model's twin, and then the model.
func (s *Site) ScoreModel(ctx context.Context, model *estimation.Model) ([]Estimated, error) {
	return s.scoreEach(ctx, []string{LearnedTwin, estimation.Learned}, model.NewTwin(), model.NewEstimator())
}

func (s *Site) scoreEach(ctx context.Context, names []string, estimators ...estimation.Estimator) ([]Estimated, error) {
	scores := make([]Estimated, len(names))
	for i, estimator := range estimators {
		scores[i].Estimator = names[i]
		if err := s.score(ctx, estimator, &scores[i]); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// score gives every estimator the same noise. Only the pattern comes from the estimate:
// zero forcing knows the effective channel, as it has pilots of its own.
func (s *Site) score(ctx context.Context, estimator estimation.Estimator, score *Estimated) error {
	elements := s.Elements()
	precoder, err := dlmdc.Config{}.NewPrecoder(policies.PrecoderSetup{FrontEnds: []policies.FrontEnd{{Elements: elements, Chains: s.Chains, Bits: s.Bits}}})
	if err != nil {
		return err
	}
	defer precoder.Close()
	patterns, readings, noise := estimation.NewPatterns(s.Design), make([]complex128, s.Readings()), sim.NewStream(1, "soundings/score")
	answer := []policies.Pattern{{Phases: make([]int, elements)}}
	var truth, estimate []complex128
	for _, users := range s.Soundings {
		truth, estimate = truth[:0], estimate[:0]
		for k, user := range users {
			if truth, estimate = append(truth, user.Channel...), append(estimate, user.Channel...); estimator != nil {
				patterns.Read(readings, user, noise.Rand)
				score.Operations += estimator.Estimate(estimate[k*elements:], readings, user.Noise) / float64(len(s.Soundings))
			}
		}
		if err := cmp.Or(ctx.Err(), precoder.Precode([]policies.Sounding{{Users: len(users), Channel: estimate, SNR: s.SNR}}, answer)); err != nil {
			return err
		}
		score.Rates = append(score.Rates, precoding.SumRate(truth, answer[0].Phases, len(users), s.Chains, s.Bits, s.SNR))
	}
	score.MeanRate = stat.Mean(score.Rates, nil)
	return nil
}
