package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/numeral"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/scenarios/studies/compare"
	"github.com/skybeam-sim/skybeam/scenarios/studies/place"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
	"github.com/skybeam-sim/skybeam/sim/units"
)

type placeFlags struct {
	scenarioFlags
	slots                              slotFlags
	page                               reportFlag
	settings                           place.Settings
	out, margin, clearance, separation string
	maps, on, heights                  []string
	area                               []float64
}

type placeResult struct {
	*place.Result
	File   string   `json:"file,omitempty"`
	Maps   []string `json:"maps"`
	Report string   `json:"report,omitempty"`
	Text   string   `json:"text"` // of the scenario
}

func (c *console) placeCommand() *cobra.Command {
	var flags placeFlags
	command := &cobra.Command{
		Use:   "place [SCENARIO] --move NAME --out F.yaml",
		Short: "Search for the best positions and facings of stations and surfaces",
		Long: `Search for the best positions and facings of stations and surfaces.

Link budgets screen sites on roofs, on poles or in the air, and closed-loop runs choose
among the best. The outage may rise by no more than --outage-margin. The result is reported
on the scenario's seeds, which the search doesn't see, beside places that trade outage
for the objective. It is written as a scenario that extends the first, with a map.`,
		Example: `  skybeam place downtown --move ris --out placed.yaml --report placed.html
  skybeam place downtown --move ris --link position --outage-margin 1% --out bold.yaml
  skybeam place mine.yaml --move bs --move ris --on roof --objective worst_throughput_mbps --out roofs.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			flags.standFor(command, "seeds", "seeds")
			if err := flags.check(); err != nil {
				return err
			}
			start, study, err := flags.prepare(c, args)
			if err != nil {
				return err
			}
			found, err := study.Run(command.Context())
			if err != nil {
				return err
			}
			result := placeResult{Result: found, File: flags.out, Maps: append([]string{}, flags.maps...), Report: flags.page.path}
			text, err := study.Text(found, filepath.Dir(flags.out))
			if result.Text = string(text); err == nil && flags.out != "" {
				err = atomicfile.WriteFile(flags.out, text)
			}
			if err != nil {
				return err
			}
			if len(flags.maps) > 0 {
				mapped, err := found.Map(command.Context())
				if err == nil {
					err = writeMaps(mapped, flags.maps)
				}
				if err != nil {
					return err
				}
			}
			if result.Report != "" {
				page, err := report.OfPlacement(command.Context(), found)
				if err == nil {
					err = page.Write(result.Report)
				}
				if err != nil {
					return err
				}
			}
			if c.json || !isTerminal(c.stdout) { // the table has them too
				c.warn(found.Caveats)
			}
			return show(c, result, func(page *strings.Builder) { result.writeTo(page, start) })
		},
	}
	flags.addTo(command)
	flags.page.addTo(command)
	flags.slots.addTo(command, "the %s to fly, in place of the scenario's")
	set, usual := command.Flags(), siting.UsualLimits()
	set.StringArrayVar(&flags.settings.Move, "move", nil, "the `NAME` of a station or a surface to move; repeat it")
	set.StringVar(&flags.settings.Objective, "objective", "", "the `METRIC` to improve; if omitted, the shadowed throughput, or the throughput where a station moves")
	set.StringVar(&flags.out, "out", "", "write the scenario to `F.yaml`, and its map to F.svg; if omitted, it is printed")
	set.StringArrayVar(&flags.maps, "map", nil, "write the map to this `FILE` instead: .svg, .csv or .geojson; repeat it")
	set.StringVar(&flags.margin, "outage-margin", fmt.Sprintf("%g%%", 100*place.UsualOutageMargin), "the `SHARE` of the time by which the outage may exceed the start's")
	set.StringSliceVar(&flags.on, "on", nil, "the `SUPPORTS` to try, of roof, pole and air; if omitted, roof and pole for mount: wall, and else air")
	set.BoolVar(&flags.settings.KeepFacing, "keep-facing", false, "search positions only")
	addCoordinates(command, &flags.area, "area", "the corners `X0,Y0,X1,Y1` of where to search, in metres; round the flights and the nodes if omitted")
	set.StringSliceVar(&flags.heights, "heights", nil, "the `LOWEST,HIGHEST` heights for hovering; if omitted, up to 120m, or to 50m above the drones")
	set.StringVar(&flags.clearance, "clearance", fmt.Sprintf("%gm", usual.Clearance), "the least `DISTANCE` of a hovering node from buildings and the ground")
	set.StringVar(&flags.separation, "separation", fmt.Sprintf("%gm", usual.Separation), "the least `DISTANCE` from other nodes, and from where drones may fly; 0m lets a node in among them")
	set.IntVar(&flags.settings.SearchSeeds, "search-seeds", place.UsualSearchSeeds, "the search's effort: on how many seeds, `N`, it flies its last few layouts")
	set.Int("seeds", 0, "on how many seeds, `N`, the result is reported, in place of the scenario's")
	set.IntVar(&flags.settings.Workers, "workers", runtime.GOMAXPROCS(0), "how many cores, `N`, it uses; it changes no result")
	return command
}

// check turns the flags into settings.
func (f *placeFlags) check() error {
	const mostSearchSeeds = 10_000
	s := &f.settings
	s.Limits = siting.UsualLimits()
	faults := []error{checkWorkers(s.Workers)}
	refuse := func(format string, args ...any) { faults = append(faults, badInput(format, args...)) }
	length := func(flag, text string) float64 {
		metres, err := parseLength(flag, text)
		faults = append(faults, err)
		return metres
	}
	s.Limits.Clearance, s.Limits.Separation = length("--clearance", f.clearance), length("--separation", f.separation)
	if len(f.heights) > 0 {
		s.Limits.Lowest, s.Limits.Highest = length("--heights", f.heights[0]), length("--heights", f.heights[len(f.heights)-1])
		if errors.Join(faults...) == nil && (len(f.heights) > 2 || s.Limits.Highest <= 0 || s.Limits.Highest < max(s.Limits.Lowest, s.Limits.Clearance)) {
			refuse("--heights: give the lowest and then the highest, which is at least --clearance above the ground, as in --heights 30m,90m")
		}
	}
	if f.area != nil {
		area, err := parseArea(f.area)
		s.Limits.Area, faults = &r3.Box{Min: r3.Vec{X: area.West, Y: area.South}, Max: r3.Vec{X: area.East, Y: area.North}}, append(faults, err)
	}
	margin, err := units.Parse[units.Fraction](f.margin)
	if s.OutageMargin = float64(margin); err != nil || margin < 0 || margin > 1 {
		refuse("--outage-margin: %q is no percentage from 0 to 100; write one such as 0.5%%", f.margin)
	}
	for _, on := range f.on {
		if s.On = append(s.On, siting.Support(on)); !slices.Contains([]siting.Support{siting.Roof, siting.Pole, siting.Air}, siting.Support(on)) {
			refuse("--on: there is no support %q; use roof, pole or air", on)
		}
	}
	if f.slots.most() > 1 {
		refuse("a search flies one policy in each slot; give each once, and compare the others on the result")
	}
	if s.SearchSeeds < 1 || s.SearchSeeds > mostSearchSeeds {
		refuse("--search-seeds: %d is out of range; give 1 to %d", s.SearchSeeds, mostSearchSeeds)
	}
	if ending := filepath.Ext(f.out); f.out != "" && ending != ".yaml" && ending != ".yml" {
		refuse("--out: %q doesn't end in .yaml, which is the format that is written; give a name that does", f.out)
	} else if f.out != "" && len(f.maps) == 0 {
		f.maps = []string{strings.TrimSuffix(f.out, ending) + ".svg"}
	}
	return errors.Join(faults...)
}

// prepare reads the scenario, and refuses all that it can before the search begins.
func (f *placeFlags) prepare(c *console, args []string) (*scenarios.Scenario, *place.Study, error) {
	study, err := f.readStudy(args)
	if err != nil {
		return nil, nil, err
	}
	start, err := study.Chosen()
	if err != nil {
		return nil, nil, err
	}
	c.take(start)
	arms, err := f.slots.arms(f.defined)
	if err == nil {
		f.settings.Arm, err = arms[0], c.willFly(start, arms)
	}
	if err != nil {
		return nil, nil, err
	}
	if f.out != "" {
		err = c.willWrite("--out", f.out, atomicfile.Placement)
	}
	if err = errors.Join(err, c.willWriteMaps(start, f.maps), f.page.willWrite(c)); err != nil {
		return nil, nil, err
	}
	f.settings.Stage = batchWatcher{c}.Stage
	search, err := place.New(study, start, f.settings)
	if err == nil {
		err = search.CheckSet()
	}
	return start, search, err
}

func (r *placeResult) writeTo(page *strings.Builder, start *scenarios.Scenario) {
	columns := r.Columns()
	s := newSheet([]string{"layout"}, append(slices.Clone(columns), compare.Column{Title: "covered", Unit: "% of time"}))
	s.title = fmt.Sprintf("%s: %s, link %s, %s of %v that the search didn't see; means [95%% intervals]",
		r.Scenario, start.Terminals(), r.Link, numeral.Count(len(r.Seeds), "seed"), start.Duration)
	s.notes = append(r.Findings(), fmt.Sprintf("The search flew %s, and let the outage rise by up to %g points (--outage-margin). "+
		"Covered is the time in which some route would do, by link budgets. Nodes keep %g m from each other and from where drones may fly and, in the air, %g m from buildings.",
		numeral.Count(len(r.Shortlist)-1, "layout"), 100*r.OutageMargin, r.Limits.Separation, r.Limits.Clearance))
	for _, layout := range r.Layouts {
		s.add(slices.Concat([]string{layout.Name}, s.means(layout.Metrics, columns), []string{fixed(100*layout.Covered, 2)})...)
	}
	if len(r.Layouts) > 1 {
		s.add()
		s.add("less start")
		s.notes = append(s.notes, clearNote(len(r.Layouts)))
	}
	for _, layout := range r.Layouts[1:] {
		s.add(append([]string{layout.Name}, s.differences(layout.Metrics, columns)...)...)
	}
	s.addCaveats(r.Caveats)
	s.writeAs(textFormat, page)
	page.WriteString("\n")
	r.writePlaces(page)
	if written := slices.DeleteFunc(slices.Concat([]string{r.File}, r.Maps, []string{r.Report}), func(path string) bool { return path == "" }); len(written) > 0 {
		fmt.Fprintf(page, "\nWrote %s.\n", strings.Join(written, " and "))
	}
	if r.File == "" {
		page.WriteString("\n" + r.Text)
	}
}

func (r *placeResult) writePlaces(page *strings.Builder) {
	t := table{textColumns: 4}
	t.add("layout", "node", "on", "position", "azimuth", "elevation")
	for _, layout := range r.Layouts {
		for _, n := range layout.Nodes {
			azimuth, elevation := "gimbal", "gimbal"
			if n.Azimuth != nil {
				azimuth, elevation = fmt.Sprintf("%g°", *n.Azimuth), fmt.Sprintf("%g°", *n.Elevation)
			}
			t.add(layout.Name, n.Name, cmp.Or(string(n.On), inapplicable), fmt.Sprintf("[%.6g, %.6g, %.6g]", n.Position[0], n.Position[1], n.Position[2]), azimuth, elevation)
		}
	}
	t.writeTo(page)
}
