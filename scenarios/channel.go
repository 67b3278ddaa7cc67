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
	for i := range w.Plan.Stations {
		site.Senders = append(site.Senders, senderOf(&w.Plan.Stations[i], w.Seed))
	}
	for i := range w.Plan.Surfaces {
		site.Senders = append(site.Senders, senderOf(&w.Plan.Surfaces[i], w.Seed))
	}
	for _, hop := range world.New(plan.WithTerminals(), w.Seed).Hops {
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

// senderOf goes by a node's flight alone, as an empty battery moves nothing.
func senderOf[Spec any](f *world.Flyer[Spec], seed uint64) channel.Sender {
	leg := f.Flight.NewTrack(seed, f.Key).LegAt(0)
	return channel.Sender{Name: f.Name, Position: leg.From, Moves: f.Controlled() || leg.End < sim.Never || leg.Position(sim.Second) != leg.From}
}
