// This program is skybeam with a link policy, a scheduler, a mobility model and a channel model of its own.
package main

import (
	"github.com/skybeam-sim/skybeam/cli"
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy/channel"
	"github.com/skybeam-sim/skybeam/policies"
)

func init() {
	policies.Register[Square]("square", "probes a square of direct beams round the reported position")
	policies.Register[Frugal]("frugal", "turns the power down where the SINR is above a target")
	mobility.Models.Register("climb", "rises straight up", func() mobility.Config { return new(Climb) })
	channel.Models.Register("radome", "the geometric channel behind a lossy cover", func() channel.Config { return new(Radome) })
}

func main() { cli.Main() }
