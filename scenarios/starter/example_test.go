package starter_test

import (
	"context"
	"fmt"
	"regexp"

	"github.com/skybeam-sim/skybeam/scenarios/starter"
)

func ExampleDraft() {
	scenario, err := starter.Draft(context.Background(), starter.Request{Flight: "../../mobility/flightlog/testdata/corner.csv"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", regexp.MustCompile(`duration: .*`).Find(scenario.Text))
	// Output: duration: 4.5s
}
