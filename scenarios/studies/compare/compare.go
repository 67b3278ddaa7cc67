package compare

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// MaxRuns is the most runs that one comparison may take.
const MaxRuns = scenarios.MaxRuns

// Settings says what to compare, on the scenario's seeds.
type Settings struct {
	Arms []scenarios.Arm // the first is the baseline
	// Metrics are those to rank and to show in a table, and the first is what the
	// verdict and the precision are of. If there are none, that is [Lead].
	Metrics []string
	// Precision, if above 0, makes the scenario's seeds a first stage. Seeds are
	// then added until each bound is within this share of the baseline's mean.
	Precision float64
	Workers   int
	Progress  func(sim.Time)  // if set, is told of simulated time that is done, from any goroutine
	Flown     func()          // if set, is told of each run that ends, from any goroutine
	Extending func(seeds int) // if set, is told how many seeds a further stage adds
}

// Result is a comparison. It doesn't depend on the number of workers.
type Result struct {
	Scenario  string     `json:"scenario"`
	Seeds     []uint64   `json:"seeds"`
	Caveats   []string   `json:"caveats"`
	Lead      string     `json:"lead_metric"`
	Verdict   []string   `json:"verdict"`  // on the lead metric and outage for each arm past the first, then on each of Twins
	Rankings  []Ranking  `json:"rankings"` // one for each of Columns, if there are several arms
	Twins     []Twin     `json:"twins"`
	Notes     []string   `json:"notes"` // on what the comparison lacks
	Columns   []Column   `json:"-"`     // of its table
	Precision *Precision `json:"precision,omitempty"`
	Arms      []Arm      `json:"arms"`

	runs [][]Figures // by arm, then seed
}

// Arm is one side's result.
type Arm struct {
	scenarios.Labels
	Metrics Estimates `json:"metrics"`
}

// comparison is a result in the making.
type comparison struct {
	*Result
	scenario *scenarios.Scenario
	settings Settings
	lock     sync.Mutex
}

// Run flies every arm on every seed.
func Run(ctx context.Context, scenario *scenarios.Scenario, settings Settings) (*Result, error) {
	arms := len(settings.Arms)
	if arms*scenario.Seeds > MaxRuns {
		return nil, options.Faultf("", 0, "%d arms on %d seeds is past the limit of %d runs; use fewer seeds", arms, scenario.Seeds, MaxRuns)
	}
	if settings.Precision > 0 && scenario.Seeds < 2 {
		return nil, options.Faultf("", 0, "one seed is too few to take the baseline's mean from, which the precision is a share of; start from 2 or more, or better 20")
	}
	c := &comparison{scenario: scenario, settings: settings, Result: &Result{
		Scenario: scenario.Name, Caveats: []string{}, Rankings: []Ranking{}, Twins: []Twin{}, Notes: []string{}, Arms: make([]Arm, arms), runs: make([][]Figures, arms),
		Lead: Columns(Lead(scenario, settings.Arms, LinksDiffer(scenario, settings.Arms)), settings.Metrics)[0].Metric,
	}}
	err := c.fly(ctx, scenario.Seeds)
	if err == nil && settings.Precision > 0 {
		err = c.reachPrecision(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.conclude()
	return c.Result, nil
}

// fly adds so many seeds. It goes by seed, then arm, so that a bad arm shows at once.
func (c *comparison) fly(ctx context.Context, seeds int) error {
	first, arms := len(c.Seeds), len(c.runs)
	for i := range seeds {
		c.Seeds = append(c.Seeds, c.scenario.Seed+uint64(first+i))
	}
	for arm := range c.runs {
		c.runs[arm] = append(c.runs[arm], make([]Figures, seeds)...)
	}
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(c.settings.Workers)
	for i := 0; i < arms*seeds && running.Err() == nil; i++ {
		workers.Go(func() error { return c.flyOne(running, i%arms, first+i/arms) })
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

func (c *comparison) flyOne(ctx context.Context, arm, seed int) error {
	trial := scenarios.Trial{Seed: c.Seeds[seed], Arm: c.settings.Arms[arm], Progress: c.settings.Progress}
	summary, err := c.scenario.Run(ctx, trial)
	if err != nil {
		if !options.IsFault(err) {
			err = fmt.Errorf("arm %d, seed %d: %w", arm+1, trial.Seed, err)
		}
		return err
	}
	if c.settings.Flown != nil {
		c.settings.Flown()
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.runs[arm][seed], c.Arms[arm].Labels = Figures{summary.Metrics, summary.Ratios}, summary.Labels
	for _, caveat := range summary.Caveats {
		if at, known := slices.BinarySearch(c.Caveats, caveat); !known {
			c.Caveats = slices.Insert(c.Caveats, at, caveat)
		}
	}
	return nil
}

func (c *comparison) conclude() {
	c.estimate()
	c.Verdict, c.Columns = c.sentences(), c.columns()
	for i := 0; i < len(c.Columns) && len(c.Arms) > 1; i++ {
		c.Rankings = append(c.Rankings, c.rank(c.Columns[i]))
	}
	c.holdAgainstTwins()
	c.noteShadows()
}

func (r *Result) estimate() {
	for arm, estimates := range Estimated(r.runs) {
		estimates.KeepValues(r.runs[arm])
		for metric := range estimates {
			if d := estimates[metric].Difference; d != nil && d.Constant && d.Mean == 0 && reflect.DeepEqual(r.Arms[arm].Labels, r.Arms[0].Labels) {
				d.Interval = Interval{} // the arm repeats the first, so no further seed could part them
			}
		}
		r.Arms[arm].Metrics = estimates
	}
}
