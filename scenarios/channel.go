package scenarios

import (
	"github.com/skybeam-sim/skybeam/entities/world"
	"github.com/skybeam-sim/skybeam/phy/channel"
	_ "github.com/skybeam-sim/skybeam/phy/channel/stochastic" // Saleh-Valenzuela and 3GPP
	_ "github.com/skybeam-sim/skybeam/phy/channel/traced"     // ray-traced
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

type channelKey struct {
	Config channel.Loader
	Site   channel.Site
}

type loadedChannel struct {
	model channel.Config
	notes []string
}

// loadChannel puts a model that reads files into the plan, once the stations and surfaces have their flights.
func (w *wiring) loadChannel(loaded *shelf) {
	loader, loads := w.Radio.Channel.Config.(channel.Loader)
	if !loads {
		return
	}
	site := channel.Site{Carrier: w.Radio.Carrier}
	plan := w.Plan.World()
	plan.Radio = new(options.Defaults[world.Radio]()) // as the model that is to be loaded can't yet make legs
	nodes := world.New(plan.WithTerminals(), w.Seed)
	for _, node := range nodes.Nodes {
		leg := node.Leg(0)
		site.Senders = append(site.Senders, channel.Sender{Name: node.Name, Position: leg.From, Moves: leg.End < sim.Never || leg.Position(sim.Second) != leg.From})
	}
	for _, hop := range nodes.Hops {
		site.Feeds = append(site.Feeds, [2]int{hop.From.Index, hop.To.Index})
	}
	const room = 2 // one may take gigabytes
	result, err := loaded.channels.get(channelKey{loader, site}, room, func() (result loadedChannel, err error) {
		result.model, result.notes, err = loader.Load(&site)
		return result, err
	})
	w.report("radio.channel", err)
	w.Plan.Radio.Channel.Config, w.Notes = result.model, append(w.Notes, result.notes...)
}
