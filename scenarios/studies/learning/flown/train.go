package flown

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/nn"
	"github.com/skybeam-sim/skybeam/policies/gru"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// course says what a model learns from, and for how long.
type course struct {
	subject  string
	newWorld func(seed uint64) (world, error)
	// first is the model to improve on. One without a network starts from nothing.
	first            gru.Model
	rounds, epochs   int
	flown, validated int // worlds in each round
	remembered       int // worlds that the best model then flies, to learn the site
	rate             float64
}

// hiddenUnits makes a step cost about 6 µs at the default controller's speed.
const hiddenUnits = 64

// Train returns a model for the policy gru. With a scenario it tunes the
// embedded model to that, in worlds of other seeds; with nil it makes the
// embedded model, from generated cities. Settings.Epochs counts for each round.
//
// Of the models after each round it keeps the one that flies best in validation
// worlds. If ctx is cancelled it returns the best so far, if there is one, with the context's error.
func Train(ctx context.Context, scenario *scenarios.Scenario, settings learning.Settings) (*modelfile.Model, error) {
	c, err := courseFor(scenario)
	if err != nil {
		return nil, err
	}
	return c.train(ctx, settings)
}

func (c *course) train(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
	t, err := c.fit(ctx, settings)
	if err == nil && t.remembered > 0 {
		err = t.remember(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	return t.best, ctx.Err()
}

// fit goes through the course's rounds, unless a trial shows that they would change nothing.
func (c *course) fit(ctx context.Context, settings learning.Settings) (*trainer, error) {
	if c.first.Network != nil && c.validated >= fewestTrialWorlds {
		if t, settled, err := c.try(ctx, settings); settled || err != nil {
			return t, err
		}
	}
	t := c.newTrainer(settings, "flown")
	return t, t.run(ctx)
}

func (c *course) newTrainer(settings learning.Settings, stream string) *trainer {
	return &trainer{course: c, Settings: settings, model: c.first, merit: math.Inf(-1), random: sim.NewStream(settings.Seed, stream)}
}

type trainer struct {
	*course
	learning.Settings
	random    *sim.Stream
	model     gru.Model
	sequences []*sequence
	round     int

	best     *modelfile.Model
	merit    float64
	twin     validation
	examined []validation // of each model so far
}

func (t *trainer) run(ctx context.Context) (err error) {
	exams := drawSeeds(t.random, t.validated)
	if t.model.Network != nil {
		if t.best, err = t.model.File(); err != nil {
			return err
		}
	}
	if t.twin, err = t.validate(ctx, nil, exams); err != nil {
		return err
	}
	if t.model.Network != nil {
		if err := t.examine(ctx, exams); err != nil {
			return err
		}
	}
	for t.round = 1; t.round <= t.rounds; t.round++ {
		flights, err := t.collect(ctx, func(uint64) (*gru.Model, error) { return t.pilot(), nil }, drawSeeds(t.random, t.flown), t.Workers)
		if err != nil {
			return err
		}
		t.sequences = append(t.sequences, slices.Concat(flights...)...)
		if err := t.study(ctx); err != nil {
			return err
		}
		if t.best == nil {
			// It has yet to see what its own decisions lead to, so it is kept only until a later one has flown.
			t.best, err = t.model.File()
		} else {
			err = t.examine(ctx, exams)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pilot returns the model to fly with, which is nil until there is a network.
func (t *trainer) pilot() *gru.Model {
	if t.model.Network == nil {
		return nil
	}
	return &t.model
}

func (t *trainer) report(roundShare float64, line string) {
	if t.Progress != nil {
		// A round takes about as long as there are flights so far.
		before, whole := float64(t.round*(t.round-1))/2, float64(t.rounds*(t.rounds+1))/2
		t.Progress((before+roundShare*float64(t.round))/whole, line)
	}
}

func (t *trainer) study(ctx context.Context) error {
	if t.model.Network == nil {
		t.model.Scaling = measureScaling(t.sequences)
		t.model.Network = nn.NewRecurrent(nn.RecurrentShape{Inputs: gru.Inputs, Hidden: hiddenUnits, Layers: 1, Outputs: gru.Outputs}, t.random.Rand)
	}
	return fit(ctx, &t.model, t.sequences, nn.Training{
		Epochs: cmp.Or(t.Epochs, t.epochs), Rate: nn.Cosine(t.rate/math.Sqrt(float64(t.round)), 0.05), Seed: t.random.Uint64(), Workers: t.Workers,
		Progress: func(p nn.Progress) { t.report(float64(p.Step)/float64(p.Steps), "") },
	})
}

// validation is how a policy flies in the validation worlds.
type validation struct {
	logThroughput, outage, merit float64
	merits                       []float64 // by world
}

func (v validation) String() string {
	return fmt.Sprintf("%.1f Mb/s and %.3f%% outage", math.Exp(v.logThroughput), 100*v.outage)
}

// validate flies a model, or for nil the twin.
func (t *trainer) validate(ctx context.Context, model *gru.Model, seeds []uint64) (validation, error) {
	throughputs, outages := make([]float64, len(seeds)), make([]float64, len(seeds))
	err := inParallel(ctx, len(seeds), t.Workers, func(ctx context.Context, i int) error {
		w, err := t.newWorld(seeds[i])
		if err != nil {
			return err
		}
		summary, err := w.fly(ctx, PilotOf(model), nil)
		if err == nil {
			throughputs[i], _ = summary.Metrics.Get("throughput_mbps")
			outages[i], _ = summary.Metrics.Get("outage_fraction")
		}
		return err
	})
	var v validation
	for i := range seeds {
		logThroughput := math.Log(max(throughputs[i], 1e-9))
		v.logThroughput += logThroughput / float64(len(seeds))
		// The logarithm keeps the luck of a few hopeless worlds from deciding.
		v.merits = append(v.merits, logThroughput-math.Log1p(outagePrice*outages[i]))
		v.merit += v.merits[i] / float64(len(seeds))
		v.outage += outages[i] / float64(len(seeds))
	}
	return v, err
}

// examine flies the model in the validation worlds, and keeps it if it is the best so far.
func (t *trainer) examine(ctx context.Context, seeds []uint64) error {
	flown, err := t.validate(ctx, &t.model, seeds)
	if err != nil {
		return err
	}
	t.examined = append(t.examined, flown)
	verdict := ""
	if flown.merit > t.merit {
		t.merit, verdict = flown.merit, ", the best so far"
		t.best, err = t.model.File()
	}
	t.report(1, fmt.Sprintf("round %d of %d: %v in validation%s; without the network, %v", t.round, t.rounds, flown, verdict, t.twin))
	return err
}

// collect returns the sequences of each world.
func (c *course) collect(ctx context.Context, pilotOf func(seed uint64) (*gru.Model, error), seeds []uint64, workers int) ([][]*sequence, error) {
	flights := make([][]*sequence, len(seeds))
	err := inParallel(ctx, len(seeds), workers, func(ctx context.Context, i int) error {
		w, err := c.newWorld(seeds[i])
		if err != nil {
			return err
		}
		model, err := pilotOf(seeds[i])
		if err == nil {
			_, err = w.fly(ctx, PilotOf(model), func(drone int, moments []moment) { flights[i] = appendSequences(flights[i], drone, moments) })
		}
		return err
	})
	if err == nil && !slices.ContainsFunc(flights, func(flight []*sequence) bool { return len(flight) > 0 }) {
		err = errNoLink
	}
	return flights, err
}

var errNoLink = options.Faultf("", 0, "no drone ever had a link, so there is nothing to learn from; check the routes with skybeam budget")

func drawSeeds(random *sim.Stream, count int) []uint64 {
	seeds := make([]uint64, count)
	for i := range seeds {
		seeds[i] = learning.FirstTrainingSeed + random.Uint64N(learning.FirstTrainingSeed)
	}
	return seeds
}

func inParallel(ctx context.Context, count, workers int, job func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(workers, runtime.GOMAXPROCS(0)))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error { return job(running, i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
