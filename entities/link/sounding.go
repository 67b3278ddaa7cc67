package link

import (
	"slices"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// SoundingSpec is the keys of a sounding from few pilots.
type SoundingSpec struct {
	Share     units.Fraction `yaml:"share" default:"25%" above:"0%" max:"100%" doc:"Share of a full sounding's patterns, and so of its airtime, rounded up to a whole pattern."`
	Estimator string         `yaml:"estimator" default:"sparse" enum:"least-squares,sparse,learned" doc:"What recovers the channel, on the station's processor. least-squares needs nearly all patterns, sparse looks for a few paths, and learned needs a model."`
	Model     options.Path   `yaml:"model" doc:"A file from skybeam train estimator, for learned. If omitted, compare trains one."`
	Network   *bool          `yaml:"network" doc:"false gives the twin of learned, which has the model's fitted rule in place of its networks; true if omitted."`

	// Record, if set, is shown the true channels of each sounding's users, to train on.
	Record func([]estimation.Example) `yaml:"-"`
}

// Check implements [options.Checker].
func (s *SoundingSpec) Check(object options.Objector) {
	const unused = "has no effect on this estimator; remove it, or set estimator: learned"
	if s.Estimator != estimation.Learned && s.Model != "" {
		object("model", unused)
	}
	if s.Estimator != estimation.Learned && s.Network != nil {
		object("network", unused)
	}
}

// LacksModel reports whether there is a sounding, and it can't be flown until a model is trained.
func (s *SoundingSpec) LacksModel() bool {
	return s != nil && s.Estimator == estimation.Learned && s.Model == ""
}

// Design returns the sounding of a front end that has the key, behind an array.
func (s *FrontEndSpec) Design(array antenna.Array) estimation.Design {
	return estimation.Panel{Columns: array.Columns, Rows: array.Rows, Chains: s.Chains()}.Sounded(float64(s.Sounding.Share))
}

// TrainEstimator is the command that makes a learned estimator's model.
const TrainEstimator = "`skybeam train estimator --scenario SCENARIO --out M`"

func (s *SoundingSpec) newEstimator(design estimation.Design, station string) (estimation.Estimator, error) {
	switch {
	case s.Estimator == estimation.LeastSquares:
		return estimation.NewLeastSquares(design), nil
	case s.Estimator == estimation.Sparse:
		return estimation.NewSparse(design), nil
	case s.LacksModel():
		return nil, options.Faultf("", 0, "station %q: the learned estimator has no built-in model, as it learns one site; give sounding.model a file from %s", station, TrainEstimator)
	}
	var model *estimation.Model
	file, err := modelfile.Read(string(s.Model))
	if err == nil {
		model, err = estimation.Load(file, design)
	}
	switch {
	case err != nil:
		return nil, options.Faultf(string(s.Model), 0, "%v; train one for station %q with %s", err, station, TrainEstimator)
	case options.Or(s.Network, true):
		return model.NewEstimator(), nil
	}
	return model.NewTwin(), nil
}

// fewPilots is a station's sounding under a [SoundingSpec]. Its groups share it.
type fewPilots struct {
	spec      *SoundingSpec
	patterns  *estimation.Patterns
	estimator estimation.Estimator
	readings  []complex128
	truth     []estimation.Example // of the sounding under way, if it is recorded
}

func newFewPilots(spec *FrontEndSpec, station *world.Station) (*fewPilots, error) {
	design := spec.Design(station.Panels[0].Array)
	estimator, err := spec.Sounding.newEstimator(design, station.Name)
	return &fewPilots{spec: spec.Sounding, patterns: estimation.NewPatterns(design), estimator: estimator, readings: make([]complex128, design.Readings())}, err
}

// keep notes a user's true channel, if soundings are recorded.
func (f *fewPilots) keep(channel []complex128, noise float64) {
	if f.spec.Record != nil {
		f.truth = append(f.truth, estimation.Example{Channel: slices.Clone(channel), Noise: noise})
	}
}

// record ends a sounding. f may be nil.
func (f *fewPilots) record() {
	if f != nil && len(f.truth) > 0 {
		f.spec.Record(f.truth)
		f.truth = nil
	}
}
