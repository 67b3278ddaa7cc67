package control

import (
	"github.com/skybeam-sim/skybeam/entities/handover"
	"github.com/skybeam-sim/skybeam/entities/mac"
	"github.com/skybeam-sim/skybeam/policies/oracle"
)

// surfaceOffer is a terminal's best prospects at its station, with a surface and without it.
type surfaceOffer struct {
	c             *handover.Connection
	with, without oracle.Prospect
}

// share gives a surface to one terminal or to all that gain from a turn, whichever carries more. Moving one
// terminal at a time can't find that: the second user costs the first its turns, which only several may make up for.
func (o *oracleController) share(turns *mac.Turns) {
	users := turns.Users()
	if users == 0 || users == 2 {
		return
	}
	o.gatherOffers(turns)
	if len(o.offers) < 3 {
		return
	}
	var lone *handover.Connection
	alone, together := 0.0, 0.0
	for _, f := range o.offers {
		together += max(0, f.with.InTurns-f.without.Efficiency)
		if gain := f.with.Alone - f.without.Efficiency; gain > alone {
			lone, alone = f.c, gain
		}
	}
	shared := together > alone
	if shared == (users > 1) {
		return
	}
	for _, f := range o.offers {
		if f.c == lone && !shared || shared && f.with.InTurns > f.without.Efficiency {
			f.with.Burdens = false
			o.take(f.c, f.with)
		} else {
			o.take(f.c, f.without)
		}
	}
}

// gatherOffers lists the terminals that a surface could serve better than their other routes.
func (o *oracleController) gatherOffers(turns *mac.Turns) {
	routes := o.Scratch.World.Routes
	o.offers = o.offers[:0]
	for _, c := range o.served {
		truth, root, serving := o.Observer.Truth(c.Terminal.Index), c.Cell().Station.Root(), c.Beam.Route
		via := func(route int) bool { return o.MAC.TurnsOf(routes[route]) == turns }
		with := o.policy.ChooseAmong(truth, func(route int) bool {
			return via(route) && routes[route].Station.Root() == root && (route == serving || truth.MayExceed(route, c.Efficiency))
		}, serving)
		if with.Alone > 0 {
			without := o.policy.ChooseAmong(truth, func(route int) bool { return !via(route) && routes[route].Station.Root() == root }, serving)
			o.offers = append(o.offers, surfaceOffer{c, with, without})
		}
	}
}
