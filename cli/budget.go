package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/studies/coverage"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report/ground"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/units"
)

type budgetResult struct {
	Scenario string        `json:"scenario"`
	At       *geo.Point    `json:"at,omitempty"`
	Caveats  []string      `json:"caveats"`
	Routes   []routeBudget `json:"routes,omitempty"`
	Map      *coverage.Map `json:"map,omitempty"`
}

// routeBudget is a budget whose figures add up to its SNR.
type routeBudget struct {
	world.Budget
	// Clamp is what is taken off where the gains exceed the losses, since no more can arrive than was sent.
	Clamp float64 `json:"clamp_db"`
}

// addRoutes adds each route's budget at a point.
func (r *budgetResult) addRoutes(scenario *scenarios.Scenario, at geo.Point) error {
	budgets, err := scenario.Budgets(at)
	r.At = &at
	for _, b := range budgets {
		gain := float64(b.TxGain+b.RxGain-b.Diffraction) - float64(b.Spreading+b.Gas+b.Rain+b.Fog)
		if !math.IsNaN(float64(b.SurfaceGain)) {
			gain += float64(b.SurfaceGain)
		}
		route := routeBudget{Budget: b}
		if gain > 0 {
			route.Clamp = gain
			r.Caveats = append(r.Caveats, fmt.Sprintf("the path gain of %s is clamped from %+.1f to 0 dB, as no more can arrive than was sent; "+
				"the point is in the arrays' near field, where their far-field gains don't hold", b.Route, gain))
		}
		r.Routes = append(r.Routes, route)
	}
	return err
}

// farthestCoordinate is the bound that scenario files put on coordinates, in metres.
const farthestCoordinate = 1e7

type budgetFlags struct {
	scenarioFlags
	at, area []float64
	maps     []string
	height   string
}

func (c *console) budgetCommand() *cobra.Command {
	var flags budgetFlags
	command := &cobra.Command{
		Use:   "budget [SCENARIO] --at X,Y,Z | --map F.svg",
		Short: "Print each route's link budget at one point, or map the best route over the city",
		Long: `Print each route's link budget at one point, or map the best route over the city.

It is for the scenario's first drone: the direct or diffracted ray, with ideal
pointing, at the carrier. Through surfaces the figures add up all hops. A relay's
are those from the relay on, beside the SNR of its backhaul.

A map comes with the share of the area that each route covers. The area is the
box that the drones may fly in, whatever the seed, so the shares of two places for
a surface can be compared.`,
		Example: `  skybeam budget downtown --at 100,20,50
  skybeam budget downtown --map coverage.svg --map coverage.csv --height 45m`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			settings, err := flags.check(command)
			if err != nil {
				return err
			}
			scenario, err := flags.load(c, args)
			if err == nil {
				err = c.willWriteMaps(scenario, flags.maps)
			}
			if err != nil {
				return err
			}
			result := budgetResult{Scenario: scenario.Name, Caveats: append([]string{}, scenario.Plan.Air.Caveats()...)}
			if channel := scenario.Radio.Channel.Name; channel != "geometric" {
				result.Caveats = append(result.Caveats, "a budget is of the direct or diffracted ray alone; a run adds the rays and losses of the channel "+channel)
			}
			if flags.at != nil {
				err = result.addRoutes(scenario, geo.Point(flags.at))
			}
			if err == nil && len(flags.maps) > 0 {
				result.Map, err = coverage.NewMap(command.Context(), scenario, settings)
			}
			if err == nil {
				err = writeMaps(result.Map, flags.maps)
			}
			if err != nil {
				return err
			}
			c.warn(result.Caveats)
			result.Caveats = append(result.Caveats, scenario.Caveats()...) // which were logged as it was loaded
			return show(c, result, result.writeTo)
		},
	}
	flags.addTo(command)
	addCoordinates(command, &flags.at, "at", "the drone's position `X,Y,Z`, in metres")
	command.Flags().StringArrayVar(&flags.maps, "map", nil, "map the best route and its SNR into this `FILE`: .svg, .csv or .geojson; repeat it")
	command.Flags().StringVar(&flags.height, "height", "", "the map's `HEIGHT`, such as 50m; the middle of the drones' box, or the median of fixed flights, if omitted")
	addCoordinates(command, &flags.area, "area", "the map's corners `X0,Y0,X1,Y1`, in metres; the drones' box if omitted")
	command.MarkFlagsOneRequired("at", "map")
	return command
}

// addCoordinates adds a flag of several numbers, which has no default for its help to show.
func addCoordinates(command *cobra.Command, values *[]float64, name, usage string) {
	command.Flags().Float64SliceVar(values, name, nil, usage)
	command.Flags().Lookup(name).DefValue = ""
}

func areCoordinates(values []float64, count int) bool {
	return len(values) == count && !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= farthestCoordinate) })
}

func (f *budgetFlags) check(command *cobra.Command) (settings coverage.Settings, err error) {
	given := command.Flags().Changed
	switch {
	case given("at") && !areCoordinates(f.at, 3):
		return settings, badInput("--at: %v is no position; give x, y and z in metres, as in --at 100,20,50", f.at)
	case !given("map") && (given("height") || given("area")):
		return settings, badInput("--height and --area are for a map; add --map coverage.svg")
	case !given("map"):
		return settings, nil
	}
	if given("height") {
		height, err := parseLength("--height", f.height)
		if err != nil {
			return settings, err
		}
		settings.Height = &height
	}
	if given("area") {
		area, err := parseArea(f.area)
		if err != nil {
			return settings, err
		}
		settings.Area = &area
	}
	return settings, nil
}

func parseLength(flag, text string) (float64, error) {
	length, err := units.Parse[units.Metres](text)
	if err != nil {
		return 0, badInput("%s: %v", flag, err)
	}
	if length < 0 || length > farthestCoordinate {
		return 0, badInput("%s: %v is below 0 or too great; give one such as 50m", flag, length)
	}
	return float64(length), nil
}

func parseArea(a []float64) (ground.Extent, error) {
	if !areCoordinates(a, 4) || min(math.Abs(a[2]-a[0]), math.Abs(a[3]-a[1])) < 1 {
		return ground.Extent{}, badInput("--area: %v is no area; give two opposite corners at least 1 m apart each way, as in --area=0,-60,130,60", a)
	}
	return ground.Nowhere().With(a[0], a[1]).With(a[2], a[3]), nil
}

// mapFormats has the formats of a map, by the ending of its file.
var mapFormats = map[string]struct {
	kind  atomicfile.Kind
	write func(*coverage.Map) ([]byte, error)
}{
	".svg":     {atomicfile.Picture, (*coverage.Map).SVG},
	".csv":     {atomicfile.KindOf([]byte(coverage.CSVHeader)), (*coverage.Map).CSV},
	".geojson": {atomicfile.GeoMap, (*coverage.Map).GeoJSON},
}

func (c *console) willWriteMaps(scenario *scenarios.Scenario, paths []string) error {
	for _, path := range paths {
		format, known := mapFormats[strings.ToLower(filepath.Ext(path))]
		if !known {
			return badInput("--map: %q doesn't end in .svg, .csv or .geojson, which are the formats that are written; give a name that does", path)
		}
		if format.kind == atomicfile.GeoMap && scenario.Origin == nil {
			return badInput("--map: %v", coverage.ErrNoOrigin)
		}
		if err := c.willWrite("--map", path, format.kind); err != nil {
			return err
		}
	}
	return nil
}

func writeMaps(mapped *coverage.Map, paths []string) error {
	for _, path := range paths {
		content, err := mapFormats[strings.ToLower(filepath.Ext(path))].write(mapped)
		if err == nil {
			err = atomicfile.WriteFile(path, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *budgetResult) writeTo(page *strings.Builder) {
	if r.At != nil {
		r.writeRoutes(page)
	}
	if r.At != nil && r.Map != nil {
		page.WriteString("\n")
	}
	if r.Map != nil {
		r.writeShares(page)
	}
}

func (r *budgetResult) writeShares(page *strings.Builder) {
	area := r.Map.Area
	fmt.Fprintf(page, "%s at a height of %g m, over x %g to %g and y %g to %g: %s%% of the open air is covered\n\n",
		r.Scenario, r.Map.Height, area.West, area.East, area.South, area.North, fixed(100*r.Map.Covered, 1))
	t := table{textColumns: 1}
	t.add("route", "best in %", "usable in %", "alone in %", "SNR dB where best")
	for _, share := range r.Map.Routes {
		t.add(share.Route, fixed(100*share.Best, 1), fixed(100*share.Usable, 1), fixed(100*share.Only, 1), fixed(share.SNR, 1))
	}
	t.writeTo(page)
}

func (r *budgetResult) writeRoutes(page *strings.Builder) {
	fmt.Fprintf(page, "%s at %g, %g, %g; dB but where marked\n\n", r.Scenario, r.At[0], r.At[1], r.At[2])
	t := table{textColumns: 2}
	clamped := slices.ContainsFunc(r.Routes, func(b routeBudget) bool { return b.Clamp > 0 })
	relayed := slices.ContainsFunc(r.Routes, func(b routeBudget) bool { return !math.IsNaN(float64(b.BackhaulSNR)) })
	add := func(cells ...string) {
		const clampColumn = 10
		if !relayed {
			cells = cells[:len(cells)-1]
		}
		if !clamped {
			cells = slices.Delete(cells, clampColumn, clampColumn+1)
		}
		t.add(cells...)
	}
	add("route", "sight", "metres", "tx dBm", "tx gain", "surface", "rx gain", "spread", "air", "edges", "clamp", "noise", "SNR", "backhaul SNR")
	for _, b := range r.Routes {
		sight := "clear"
		if b.Blocked {
			sight = "blocked"
		}
		add(b.Route, sight, fixed(b.Distance, 1), fixed(b.Power, 1), fixed(b.TxGain, 1), fixed(b.SurfaceGain, 1), fixed(b.RxGain, 1),
			fixed(b.Spreading, 1), fixed(b.Gas+b.Rain+b.Fog, 2), fixed(b.Diffraction, 1), fixed(b.Clamp, 1), fixed(b.Noise, 1), fixed(b.SNR, 1), fixed(b.BackhaulSNR, 1))
	}
	t.writeTo(page)
}
