package stochastic

import (
	"errors"

	"github.com/skybeam-sim/skybeam/phy/channel"
)

func init() {
	register := channel.Models.Register
	urban := func(s site, aerial bool) func() channel.Config {
		return func() channel.Config { return &Urban{Cellular: Cellular{deployment: deployment{s, aerial}}} }
	}
	diffuse := func(table *cdlTable) func() channel.Config {
		return func() channel.Config { return &CDL{DelayLine{table: table}} }
	}
	ricean := func(table *cdlTable) func() channel.Config {
		return func() channel.Config { return &RiceanCDL{DelayLine: DelayLine{table: table}} }
	}
	register("saleh-valenzuela", "the geometric channel and a few scattered rays", func() channel.Config { return new(SalehValenzuela) })
	register("3gpp-umi", "TR 38.901, urban microcell", urban(micro, false))
	register("3gpp-uma", "TR 38.901, urban macrocell", urban(macro, false))
	register("3gpp-umi-av", "TR 36.777, urban microcell with drones", urban(micro, true))
	register("3gpp-uma-av", "TR 36.777, urban macrocell with drones", urban(macro, true))
	register("3gpp-rma-av", "TR 36.777, rural macrocell with drones", func() channel.Config { return &Cellular{deployment: deployment{rural, true}} })
	register("cdl-a", "TR 38.901 clustered delay line A, with no direct ray", diffuse(&cdlA))
	register("cdl-b", "TR 38.901 clustered delay line B, with no direct ray", diffuse(&cdlB))
	register("cdl-c", "TR 38.901 clustered delay line C, with no direct ray", diffuse(&cdlC))
	register("cdl-d", "TR 38.901 clustered delay line D, with a direct ray", ricean(&cdlD))
	register("cdl-e", "TR 38.901 clustered delay line E, with a direct ray", ricean(&cdlE))
}

func refuseReflections(env *channel.Environment) error {
	if env.Reflections == nil {
		return nil
	}
	return errors.New("this channel model's clusters already stand for reflections, which would count twice; " +
		"turn reflections off, or use geometric or saleh-valenzuela")
}

// Concurrent implements [channel.Concurrent].
func (*SalehValenzuela) Concurrent() {}

// Concurrent implements [channel.Concurrent].
func (*Cellular) Concurrent() {}

// Concurrent implements [channel.Concurrent].
func (*DelayLine) Concurrent() {}
