package starter

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/mobility/flightlog"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Request names the files to start from, of which one may be left out.
type Request struct {
	Name         string
	City, Flight string
	Folder       string   // that the scenario will lie in; "" for the working folder
	Set          []string // assignments of [FileKeys]
}

// Scenario is a draft.
type Scenario struct {
	Text     []byte // commented YAML
	Notes    []string
	Warnings []string // what the user should check; the text repeats those about the draft itself
}

// draft is what has been decided so far.
type draft struct {
	Request
	keys     FileKeys
	city     *geo.City
	origin   *geo.Origin
	duration sim.Time
	samples  []r3.Vec // of a log, evenly in time

	flights int
	start   *r3.Vec // where the log is moved to, or nil
	box     r3.Box  // without a log

	*network

	notes, warnings []string
	doubts          []string // the readers' warnings, which may quote a file, and so stay out of the text
}

func (d *draft) warnf(format string, args ...any) {
	d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
}

// Draft reads the files, and places a station and a surface. What is wrong with a file comes as an [options.Fault].
func Draft(ctx context.Context, request Request) (*Scenario, error) {
	keys, err := ReadFileKeys(request.City, request.Set)
	if err != nil {
		return nil, err
	}
	if request.Flight == "" && keys.Options != (flightlog.Options{}) {
		return nil, options.Faultf("--set", 0, "there is no flight log to read; give --flight, or start a city's key with city.")
	}
	d := &draft{Request: request, keys: keys, city: geo.NewCity(nil)}
	if request.City != "" {
		loaded, err := keys.City.Load(nil)
		if err != nil {
			return nil, err
		}
		d.city, d.origin, d.notes, d.doubts = loaded.City, loaded.Origin, loaded.Notes, loaded.Warnings
	}
	if request.Flight == "" {
		err = d.wander(ctx)
	} else if err = d.followLog(); err == nil {
		err = d.serveLog(ctx)
	}
	if err != nil {
		return nil, err
	}
	d.judge()
	text, err := d.write()
	return &Scenario{text, d.notes, append(d.doubts, d.warnings...)}, err
}

const sampleCount = 300

// serveLog places the radios for the part of a log that is outdoors.
func (d *draft) serveLog(ctx context.Context) (err error) {
	var outdoors []r3.Vec
	for _, p := range d.samples {
		if p.Z = max(p.Z, 0.1); d.outdoors(p) {
			outdoors = append(outdoors, p)
		}
	}
	if share := 1 - float64(len(outdoors))/float64(len(d.samples)); share > negligible {
		d.warnf("%.0f%% of the flight is inside buildings; check its heights and theirs", 100*share)
	}
	if len(outdoors) == 0 {
		outdoors = []r3.Vec{{X: d.samples[0].X, Y: d.samples[0].Y, Z: d.city.Tallest() + 1}}
	}
	p := &placer{city: d.city, duration: d.duration, samples: len(outdoors)}
	for _, at := range outdoors { // each stands for a drone that keeps still
		flight, err := standing(at)
		if err != nil {
			return err
		}
		p.addDrone(flight)
	}
	d.network, err = p.placeRadios(ctx, siting.Roof, siting.Pole)
	return err
}

// judge warns of a study that would show less than its user expects.
func (d *draft) judge() {
	if d.lost > 5*negligible {
		d.warnf("%.0f%% of the flight is out of sight or reach of both station and surface; add more of them", 100*d.lost)
	}
	switch {
	case d.City == "" || d.shadowed >= negligible:
	case d.Flight == "":
		d.warnf("no building shadows the drones in any area that was tried, so the surface has next to nothing to do; check the buildings' heights")
	default:
		d.warnf("no building shadows this flight, so the surface has next to nothing to do; to study shadows, fly lower, move the station, or leave out --flight")
	}
}

func (d *draft) outdoors(p r3.Vec) bool {
	_, inside := d.city.BuildingAt(p)
	return !inside
}

func rounded(metres float64) float64 { return float64(int64(math.Round(10*metres))) / 10 }

// best returns the first of the items with the highest score.
func best[T any](items []T, score func(T) float64) (winner T) {
	highest := math.Inf(-1)
	for i, item := range items {
		if s := score(item); i == 0 || cmp.Less(highest, s) {
			winner, highest = item, s
		}
	}
	return winner
}
