package soundings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skybeam-sim/skybeam/internal/modelfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/phy/estimation"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/learning"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Site is the true channels of one station's soundings.
type Site struct {
	estimation.Design
	Bits        int
	SNR         float64                // total power over noise, in the channels' scale
	Soundings   [][]estimation.Example // each has an example for each user
	Description string
}

// Sounded returns the index of the station with the key sounding. Its name may be left empty if there is only one.
func Sounded(scenario *scenarios.Scenario, name string) (int, error) {
	var names []string
	found := -1
	for i, station := range scenario.Plan.Stations {
		if station.Spec.Sounding != nil {
			if names = append(names, station.Spec.Name); name == "" || name == station.Spec.Name {
				found = i
			}
		}
	}
	switch {
	case len(names) == 0:
		return 0, options.Faultf("", 0, "%s: no station has the key sounding, so there is nothing to estimate; add it, as in --set stations.NAME.sounding.share=25%%", scenario.Name)
	case found < 0 || name == "" && len(names) > 1:
		return 0, options.Faultf("", 0, "%s: an estimator learns one station that has the key sounding; give --station with one of %s", scenario.Name, strings.Join(names, ", "))
	}
	return found, nil
}

// RecordSite flies a scenario under so many seeds, from first on, and returns up to the first 100 soundings of a station in each run.
func RecordSite(ctx context.Context, scenario *scenarios.Scenario, station int, first uint64, runs, workers int) (*Site, error) {
	found := make([][][]estimation.Example, runs)
	var group errgroup.Group
	group.SetLimit(max(1, workers))
	for i := range found {
		group.Go(func() error {
			run, stop := context.WithCancel(ctx)
			defer stop()
			_, err := recording(scenario, station, func(users []estimation.Example) {
				if len(found[i]) < perRun {
					found[i] = append(found[i], users)
				} else {
					stop()
				}
			}).Run(run, scenarios.Trial{Seed: first + uint64(i)})
			if errors.Is(err, context.Canceled) {
				return ctx.Err()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	spec := scenario.Plan.Stations[station].Spec
	site := &Site{Design: spec.Design(spec.Array), Bits: spec.Hardware(spec.Array).Surface.Bits, SNR: 1, Soundings: slices.Concat(found...)}
	if len(site.Soundings) == 0 {
		return nil, options.Faultf("", 0, "%s: station %q never sounded a drone; see why with skybeam run", scenario.Name, spec.Name)
	}
	site.Description = fmt.Sprintf("%s of station %s in %s", numeral.Count(len(site.Soundings), "sounding"), spec.Name, scenario.Name)
	return site, nil
}

// recording returns a copy of a scenario in which one station's soundings are recorded. That station, and any that lacks a model, uses the sparse estimator.
func recording(scenario *scenarios.Scenario, station int, record func([]estimation.Example)) *scenarios.Scenario {
	own := inLongFrames(scenario)
	own.Plan.Stations = slices.Clone(own.Plan.Stations)
	for i := range own.Plan.Stations {
		if spec := *own.Plan.Stations[i].Spec; i == station || spec.Sounding.LacksModel() {
			spec.Sounding = new(*spec.Sounding)
			if spec.Sounding.Estimator = estimation.Sparse; i == station {
				spec.Sounding.Record = record
			}
			own.Plan.Stations[i].Spec = &spec
		}
	}
	return own
}

// Train fits an estimator to the site. If ctx is cancelled, it returns ctx's error, and the best model so far if there is one.
func (s *Site) Train(ctx context.Context, settings learning.Settings) (*modelfile.Model, error) {
	model, stopped := estimation.Train(ctx, s.Design, slices.Concat(s.Soundings...), estimation.Training(settings))
	if model == nil {
		return nil, stopped
	}
	file, err := model.File(s.Description)
	return file, cmp.Or(err, stopped)
}

// TrainEstimator fits an estimator to a station of a scenario, under seeds that no run can have.
func TrainEstimator(ctx context.Context, scenario *scenarios.Scenario, station int, settings learning.Settings) (*modelfile.Model, error) {
	runs := TrainingRuns(scenario)
	settings.Progress(0, fmt.Sprintf("sounding %d runs of %s", runs, scenario.Name))
	site, err := RecordSite(ctx, scenario, station, FirstSeed(settings.Seed), runs, settings.Workers)
	if err != nil {
		return nil, err
	}
	return site.Train(ctx, settings)
}
