package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/entities"
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// MaxChains is the most chains of two or more surfaces that a scenario may have.
const MaxChains = 100

// platform is a station or a surface, by its place among the keys.
type platform struct {
	kind, key, name string
	mount           world.Mount
	*world.Platform
}

// platforms returns the stations, and then the surfaces.
func (k *Keys) platforms() (all []platform) {
	for i := range k.Stations {
		all = append(all, platform{"station", fmt.Sprint("stations.", i), k.Stations[i].Name, k.Stations[i].Mounting(), &k.Stations[i].Platform})
	}
	for i := range k.Surfaces {
		all = append(all, platform{"surface", fmt.Sprint("surfaces.", i), k.Surfaces[i].Name, k.Surfaces[i].Mounting(), &k.Surfaces[i].Platform})
	}
	return all
}

// flightKey returns the key that says where the platform is.
func (p *platform) flightKey() string {
	if p.Position != nil {
		return p.key + ".position"
	}
	return p.key + ".mobility"
}

// checkTopology checks the keys that name other nodes. radios has the names of all stations, surfaces, drones and users.
func (k *Keys) checkTopology(object options.Objector, radios map[string]bool) {
	var stations, surfaces []string
	donors, feeders := map[string][]string{}, map[string][]string{}
	for _, station := range k.Stations {
		if stations = append(stations, station.Name); station.Backhaul != nil {
			donors[station.Name] = []string{station.Backhaul.Station}
		}
	}
	for _, surface := range k.Surfaces {
		surfaces, feeders[surface.Name] = append(surfaces, surface.Name), surface.After
	}
	sound := true
	known := func(key, kind string, names, among []string, remedy string) {
		for _, name := range names {
			if !slices.Contains(among, name) {
				object(key, "there is no %s %q; use one of %s%s", kind, name, strings.Join(among, ", "), remedy)
				sound = false
			}
		}
	}
	for i, name := range stations {
		key := fmt.Sprintf("stations.%d.backhaul", i)
		known(key, "station", donors[name], stations, "")
		if loop := loopFrom(name, donors); loop != nil {
			object(key, "%s is a loop of backhauls, which never reaches the network; remove the backhaul of one of them", strings.Join(loop, ">"))
		}
	}
	for i, name := range surfaces {
		known(fmt.Sprintf("surfaces.%d.stations", i), "station", k.Surfaces[i].Stations, stations, "")
		key := fmt.Sprintf("surfaces.%d.after", i)
		known(key, "surface", feeders[name], surfaces, ", as every chain starts at the stations that its surfaces admit")
		if loop := loopFrom(name, feeders); loop != nil {
			object(key, "the chain %s goes round in a loop, and so starts nowhere; remove after from the surface that the station should feed", strings.Join(loop, ">"))
			sound = false
		}
	}
	if sound && len(surfaces) <= MaxPanels {
		k.checkChains(object, stations)
	}
	k.checkGimbals(object, radios)
}

// loopFrom returns the names along a loop that a node is fed round, in the order of the signal, or nil if there is none.
func loopFrom(start string, feeders map[string][]string) []string {
	seen := map[string]bool{}
	var reach func(name string) []string
	reach = func(name string) []string {
		for _, feeder := range feeders[name] {
			if feeder == start {
				return []string{start, name}
			}
			if !seen[feeder] {
				seen[feeder] = true
				if loop := reach(feeder); loop != nil {
					return append(loop, name)
				}
			}
		}
		return nil
	}
	return reach(start)
}

func (k *Keys) checkChains(object options.Objector, stations []string) {
	specs := make([]*world.SurfaceSpec, len(k.Surfaces))
	for i := range specs {
		specs[i] = &k.Surfaces[i]
	}
	chains := world.Chains(specs, len(specs)+MaxChains)
	if chains == nil && len(specs) > 0 {
		object("surfaces", "their after keys make more than %d chains, which is the limit; list fewer", MaxChains)
	}
	for i, ending := range chains {
		key := fmt.Sprintf("surfaces.%d.after", i)
		if slices.ContainsFunc(ending, func(chain []int) bool { return len(chain) > world.MaxChain }) {
			object(key, "makes a chain of more than %d surfaces, which is the limit; shorten it", world.MaxChain)
		}
		for _, chain := range ending {
			if len(chain) == 2 && !slices.ContainsFunc(stations, func(name string) bool { return specs[chain[0]].Admits(name) && specs[i].Admits(name) }) {
				object(key, "the chain %s>%s starts nowhere, as no station may use both; give their stations keys one in common", specs[chain[0]].Name, specs[i].Name)
			}
		}
	}
}

func (k *Keys) checkGimbals(object options.Objector, radios map[string]bool) {
	groups := map[string]bool{}
	k.eachTerminal(func(_ string, spec *entities.DroneSpec) { groups[spec.Name] = true })
	for _, p := range k.platforms() {
		key := p.key + ".facing.between"
		if p.Facing.Toward != nil {
			key = p.key + ".facing.toward"
		}
		for _, name := range p.Facing.Targets() {
			if name == p.name {
				object(key, "%s %q can't face itself; name another station, surface, drone or user", p.kind, name)
			} else if !radios[name] && !groups[name] {
				object(key, "there is no station, surface, drone or user %q; give the name of one, or of an entry with a count", name)
			}
		}
	}
}
