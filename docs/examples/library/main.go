// This program flies downtown through the Go interface: by itself, or inside a host that owns the clock.
//
//	library run|hosted DURATION
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/sim"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: library run|hosted DURATION")
	}
	summary, err := fly(os.Args[1] == "hosted", os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.LinkEvaluations, "link evaluations")
}

func fly(hosted bool, duration string) (*scenarios.Summary, error) {
	scenario, err := scenarios.Load("downtown", scenarios.Changes{Set: []string{"duration=" + duration}})
	if err != nil {
		return nil, err
	}
	trial := scenarios.Trial{Seed: 1}
	if !hosted {
		return scenario.Run(context.Background(), trial)
	}
	host := new(sim.Kernel)
	flight, err := scenario.Start(trial, host)
	if err != nil {
		return nil, err
	}
	host.RunUntil(scenario.Duration)
	return flight.Finish()
}
