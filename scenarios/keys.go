package scenarios

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/control"
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/score"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/phy/air"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Keys is a scenario file.
type Keys struct {
	Version  int      `yaml:"version" default:"1" min:"1" doc:"Of the file format; a file without it is of format 1."`
	Name     string   `yaml:"name" doc:"Heads the results; the file's name if omitted."`
	Duration sim.Time `yaml:"duration" above:"0s" max:"30d" doc:"Simulated time of a run. If omitted, it lasts until the longest log ends, or 60s if there is no log."`
	Frame    sim.Time `yaml:"frame" default:"1ms" min:"1us" doc:"Every link is evaluated this often, and at each event that changes it."`
	Seed     uint64   `yaml:"seed" default:"1" max:"9007199254740991" doc:"Decides the world: flights, wobble, fading and traffic."`
	Seeds    int      `yaml:"seeds" default:"10" min:"1" max:"1000000" doc:"How many seeds, counting on from seed, compare and batch fly."`

	Radio    world.Radio            `yaml:"radio" doc:"The band, and what happens to it on the way."`
	Weather  Weather                `yaml:"weather" doc:"The air, the same everywhere."`
	City     geo.CityConfig         `yaml:"city" doc:"The buildings; open ground if omitted."`
	Stations []entities.StationSpec `yaml:"stations" required:"true" doc:"The base stations."`
	Surfaces []world.SurfaceSpec    `yaml:"surfaces" doc:"The surfaces that relay."`
	Drones   []entities.DroneSpec   `yaml:"drones" doc:"The drones. A scenario needs drones, users or both."`
	Users    []entities.UserSpec    `yaml:"users" doc:"Terminals on the ground. They are served and measured as drones are, but have no airframe."`
	Blockers []world.BlockerSpec    `yaml:"blockers" doc:"Moving obstacles that no map shows."`

	Control     control.Spec         `yaml:"control" doc:"When the controller decides, and what that costs."`
	Handoff     handover.Spec        `yaml:"handoff" doc:"Changes of route."`
	LinkFailure handover.LinkFailure `yaml:"link_failure" doc:"When a link is lost, and when it has failed."`
	Energy      score.Energy         `yaml:"energy" doc:"What each component draws."`

	Policies Policies `yaml:"policies" doc:"What run flies with."`
	Compare  []Arm    `yaml:"compare" doc:"What compare flies with if it is given no policy; the first is the baseline."`
	Learning Learning `yaml:"learning" doc:"The examples that link models learn from."`

	Sweep       Sweep     `yaml:"sweep" doc:"Dotted keys, each with a list or a range of values; batch flies every combination on every seed."`
	Combination *int      `yaml:"combination" min:"1" doc:"The one combination of the sweep, by its number in results.csv, for commands other than batch."`
	Train       *Training `yaml:"train" doc:"If true, batch trains each learned policy that names no model in each combination's own world."`
}

// Weather is the keys of the air.
type Weather struct {
	air.Weather `yaml:",inline"`
	Wind        *airframe.Wind `yaml:"wind" doc:"What fliers fly through; still air if omitted."`
}

// Policies fills the slots.
type Policies struct {
	Link       options.Choice[policies.LinkConfig]       `yaml:"link" default:"track" doc:"Picks routes and beams."`
	Precoder   options.Choice[policies.PrecoderConfig]   `yaml:"precoder" default:"refine" doc:"Sets the phases of ris-hybrid stations."`
	Trajectory options.Choice[policies.TrajectoryConfig] `yaml:"trajectory" default:"hover" doc:"Flies the stations, surfaces and drones whose mobility is controlled."`
	Scheduler  options.Choice[policies.SchedulerConfig]  `yaml:"scheduler" doc:"Shares the airtime and power of every station, in place of the stations' own schedulers."`
}

// Arm is one side of a comparison: what it has in place of the scenario's policies.
type Arm struct {
	Link       *options.Choice[policies.LinkConfig]       `yaml:"link" shorthand:"true" doc:"Its link policy."`
	Precoder   *options.Choice[policies.PrecoderConfig]   `yaml:"precoder" doc:"Its precoder."`
	Trajectory *options.Choice[policies.TrajectoryConfig] `yaml:"trajectory" doc:"Its trajectory policy."`
	Scheduler  *options.Choice[policies.SchedulerConfig]  `yaml:"scheduler" doc:"Its scheduler, for every station."`
}

// FormatVersion is the newest format of scenario that this program reads.
const FormatVersion = 1

// The most that a scenario may hold.
const (
	MaxDrones   = 10_000
	MaxBlockers = 10_000
	MaxPanels   = 100 // stations, and surfaces
)

// Check implements [options.Checker].
func (k *Keys) Check(object options.Objector) {
	if k.Version > FormatVersion {
		object("version", "format %d is newer than this program's, %d; use a later skybeam", k.Version, FormatVersion)
	}
	if strings.ContainsFunc(k.Name, unicode.IsControl) {
		object("name", "%q holds a control character; use plain text", k.Name)
	}
	radios, blockers := roll{object: object, names: map[string]bool{}}, roll{object: object, names: map[string]bool{}}
	radios.enter("stations", len(k.Stations), 1, MaxPanels, func(i int) (string, *int) { return k.Stations[i].Name, nil })
	radios.enter("surfaces", len(k.Surfaces), 0, MaxPanels, func(i int) (string, *int) { return k.Surfaces[i].Name, nil })
	radios.enter("drones", len(k.Drones), 0, MaxDrones, func(i int) (string, *int) { return k.Drones[i].Name, k.Drones[i].Count })
	radios.enter("users", len(k.Users), 0, MaxDrones, func(i int) (string, *int) { return k.Users[i].Name, k.Users[i].Count })
	terminals := 0
	for i := range k.Drones {
		terminals += howMany(k.Drones[i].Count)
	}
	for i := range k.Users {
		fitted := terminals <= MaxDrones
		if terminals += howMany(k.Users[i].Count); fitted && terminals > MaxDrones && len(k.Drones) > 0 {
			object(fmt.Sprintf("users.%d.count", i), "takes the scenario past the limit of %d drones and users together; use fewer", MaxDrones)
		}
	}
	if terminals == 0 {
		object("drones", "is missing or empty, and so is users; give at least one drone or user")
	}
	blockers.enter("blockers", len(k.Blockers), 0, MaxBlockers, func(i int) (string, *int) { return k.Blockers[i].Name, k.Blockers[i].Count })
	k.checkTopology(object, radios.names)
}

// eachTerminal visits the entries of the drones, and then those of the users as drones without an airframe.
func (k *Keys) eachTerminal(visit func(key string, spec *entities.DroneSpec)) {
	for i := range k.Drones {
		visit(fmt.Sprint("drones.", i), &k.Drones[i])
	}
	for i := range k.Users {
		visit(fmt.Sprint("users.", i), &entities.DroneSpec{UserSpec: k.Users[i], User: true})
	}
}

// roll checks the number and the names of things that share one set of names.
type roll struct {
	object options.Objector
	names  map[string]bool
}

func (r *roll) enter(list string, entries, least, limit int, entry func(int) (name string, count *int)) {
	if entries < least {
		r.object(list, "is empty; give at least one")
	}
	room := limit
	for i := range entries {
		name, count := entry(i)
		key := fmt.Sprintf("%s.%d", list, i)
		if room -= howMany(count); room < 0 {
			r.object(key+".count", "takes the scenario past the limit of %d %s; use fewer", limit, list)
			return
		}
		if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) {
			r.object(key+".name", "%q is blank or holds a control character; use plain text", name)
		}
		for member := range howMany(count) {
			full := memberName(name, count, member)
			if r.names[full] {
				r.object(key+".name", "%q is used twice; give each its own name", full)
				break
			}
			r.names[full] = true
		}
	}
}

func howMany(count *int) int {
	if count == nil {
		return 1
	}
	return *count
}

func memberName(name string, count *int, member int) string {
	if count == nil {
		return name
	}
	return fmt.Sprintf("%s-%d", name, member)
}
