package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

func (c *console) compareCommand() *cobra.Command {
	var flags scenarioFlags
	var webPage reportFlag
	var picture figureFlags
	var slots slotFlags
	var settings compare.Settings
	var precision string
	var form format
	command := &cobra.Command{
		Use:   "compare [SCENARIO]",
		Short: "Fly several policies through the same worlds, and compare them seed by seed",
		Long: `Fly several policies through the same worlds, and compare them seed by seed.

The policies of different slots are flown in every combination, and the first is the baseline.
With no policy, the scenario's compare list is used. The policies are ranked by each
metric of the table. The verdict and --precision are of the first --metric, or else of
the throughput, which is the worst drone's where airtime is lent. The verdict covers outage too.

gru-paper, dl-mdc-paper and a learned estimator are trained first if they lack a model,
which may take minutes. The models are kept in your cache folder for the next time.`,
		Example: `  skybeam compare
  skybeam compare hybrid
  skybeam compare mine.yaml --link track --link track:trigger=0ms --seeds 20
  skybeam compare --link track --link position --precision 2% --format latex
  skybeam compare --metric throughput_mbps --differences --figure gain.pdf`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			flags.standFor(command, "seed", "seed")
			flags.standFor(command, "seeds", "seeds")
			scenario, err := flags.load(c, args)
			if err != nil {
				return err
			}
			if settings.Arms = scenario.Compare; slots.most() > 0 {
				if settings.Arms, err = slots.arms(flags.defined); err != nil {
					return err
				}
			}
			if command.Flags().Changed("precision") {
				settings.Precision, err = parsePrecision(precision)
			}
			err = errors.Join(err, checkMetrics(settings.Metrics), form.check(c), checkWorkers(settings.Workers), c.willFly(scenario, settings.Arms), webPage.willWrite(c), picture.check())
			if err == nil {
				err = picture.willWrite(c)
			}
			if err != nil {
				return err
			}
			if len(settings.Arms) == 0 {
				return badInput("%s has no compare list; add one, or give policies as in --link track --link position", scenario.Name)
			}
			if picture.Differences && len(settings.Arms) == 1 {
				return badInput("--differences: there is only one policy; give another, or leave the flag out")
			}
			models := onDemand{console: c, workers: settings.Workers}
			defer models.close()
			if settings.Arms, err = models.supply(command.Context(), scenario, settings.Arms); err != nil {
				return err
			}
			result, err := c.runComparison(command.Context(), scenario, settings)
			if err == nil {
				err = webPage.writeComparison(command.Context(), c, scenario, settings, result)
			}
			if err == nil {
				err = picture.save(report.FigureOfComparison(result, picture.Differences))
			}
			if err != nil {
				return err
			}
			if c.json || !isTerminal(c.stdout) { // a table has them too
				c.warn(result.Caveats)
			}
			return show(c, result, func(page *strings.Builder) {
				if form == csvFormat {
					comparisonFigures(result, settings.Metrics).writeAs(form, page)
				} else {
					comparisonSheet(scenario, result).writeAs(form, page)
				}
			})
		},
	}
	flags.addTo(command)
	webPage.addTo(command)
	picture.addTo(command)
	form.addTo(command)
	command.Flags().StringVar(&precision, "precision", "", "add seeds until each difference is known to this `SHARE` of the baseline's mean, such as 2%")
	slots.addTo(command, "a %s, as name or name:key=value,key=value; repeat it")
	command.Flags().StringSliceVar(&settings.Metrics, "metric", nil, "a metric `NAME` for the table and the figures, in place of the usual ones; repeat it")
	command.Flags().Int("seeds", 0, "how many seeds, `N`, in place of the scenario's")
	command.Flags().Uint64("seed", 0, "the first seed `N`, in place of the scenario's")
	command.Flags().IntVar(&settings.Workers, "workers", runtime.GOMAXPROCS(0), "how many runs, `N`, go at once; it changes no result")
	return command
}

func checkWorkers(workers int) error {
	if workers < 1 {
		return badInput("--workers: %d is too few; give 1 or more", workers)
	}
	return nil
}

func parsePrecision(text string) (float64, error) {
	share, err := units.Parse[units.Fraction](text)
	if err != nil || share <= 0 || share >= 1 {
		return 0, badInput("--precision: %q is no percentage above 0 and below 100; write one such as 2%%", text)
	}
	return float64(share), nil
}

// runComparison shows each stage's progress: as a bar on a terminal, and else as a line now and then.
func (c *console) runComparison(ctx context.Context, scenario *scenarios.Scenario, settings compare.Settings) (*compare.Result, error) {
	var bar *progress
	var advance func(sim.Time)
	step := func() {}
	start := func(seeds int) {
		runs := len(settings.Arms) * seeds
		if bar, advance = c.flightProgress(scenario, runs); !isTerminal(c.stderr) {
			step, _ = batchWatcher{c}.Stage("flying", runs)
		}
	}
	start(scenario.Seeds)
	defer func() { bar.erase() }()
	settings.Progress = func(flown sim.Time) { advance(flown) }
	settings.Flown = func() { step() }
	settings.Extending = func(seeds int) {
		bar.erase()
		c.log.Info().Msgf("that precision takes %s more", numeral.Count(seeds, "seed"))
		start(seeds)
	}
	return compare.Run(ctx, scenario, settings)
}

func comparisonSheet(scenario *scenarios.Scenario, result *compare.Result) *sheet {
	slots, names := result.Names()
	s := newSheet([]string{slots}, result.Columns)
	s.title = fmt.Sprintf("%s: %s, %s of %v; means [95%% intervals]",
		result.Scenario, scenario.Terminals(), numeral.Count(len(result.Seeds), "seed"), scenario.Duration)
	if len(names) > 1 {
		s.notes = append(findingsOf(result), "", compare.RankingNote, clearNote(len(names)))
	}
	for i, arm := range result.Arms {
		s.add(append([]string{names[i]}, s.means(arm.Metrics, result.Columns)...)...)
	}
	if len(names) > 1 {
		s.add()
		s.add("less " + names[0])
	}
	for i := 1; i < len(names); i++ {
		s.add(append([]string{names[i]}, s.differences(result.Arms[i].Metrics, result.Columns)...)...)
	}
	if p := result.Precision; p != nil {
		s.notes = append(s.notes, fmt.Sprintf("Seeds were added to the first %d until %s was known to ± %s.", p.FirstSeeds, result.Lead, significant(p.HalfWidth)))
	}
	s.notes = append(s.notes, result.Notes...)
	s.addCaveats(result.Caveats)
	return s
}

// findingsOf returns the rankings and the verdict. With many arms, the table's stars stand for the sentence on each.
func findingsOf(result *compare.Result) (findings []string) {
	for _, ranking := range result.Rankings {
		findings = append(findings, ranking.Summary+".")
	}
	const mostInWords = 3
	if len(result.Arms) > mostInWords {
		return append(findings, result.Verdict[len(result.Arms)-1:]...)
	}
	return append(findings, result.Verdict...)
}

// comparisonFigures has a row for each arm and metric, with all its digits.
func comparisonFigures(result *compare.Result, metrics []string) *sheet {
	s := &sheet{}
	s.add(slices.Concat([]string{"scenario"}, traces.Slots[:], []string{"seeds"}, figureHeadings,
		[]string{"rank", "next"}, differenceHeadings("next_"), []string{"twin"}, differenceHeadings("twin_"))...)
	for i, arm := range result.Arms {
		leading := slices.Concat([]string{result.Scenario}, arm.Cells(), []string{strconv.Itoa(len(result.Seeds))})
		for _, metric := range metricsOrAll(metrics) {
			s.add(slices.Concat(leading, figureCells(arm.Metrics, metric, result.Caveats), rankCells(result, i, metric), twinCells(result, i, metric))...)
		}
	}
	return s
}

func rankCells(result *compare.Result, arm int, metric string) []string {
	for _, ranking := range result.Rankings {
		at := slices.IndexFunc(ranking.Places, func(place compare.Place) bool { return place.Arm == arm })
		if ranking.Metric != metric || at < 0 {
			continue
		}
		next := ""
		if at+1 < len(ranking.Places) {
			next = ranking.Places[at+1].Name
		}
		return append([]string{strconv.Itoa(at + 1), next}, differenceCells(ranking.Places[at].LessNext)...)
	}
	return append([]string{"", ""}, differenceCells(nil)...)
}

func twinCells(result *compare.Result, arm int, metric string) []string {
	for _, pair := range result.Twins {
		if difference, ranked := pair.Differences[metric]; ranked && pair.Arm == arm {
			_, names := result.Names()
			return append([]string{names[pair.Twin]}, differenceCells(&difference)...)
		}
	}
	return nil
}
