package all

import (
	_ "github.com/skybeam-sim/skybeam/policies/dlmdc"       // precoder: dl-mdc
	_ "github.com/skybeam-sim/skybeam/policies/dlmdc/paper" // precoder: dl-mdc-paper
	_ "github.com/skybeam-sim/skybeam/policies/external"    // every slot: exec
	_ "github.com/skybeam-sim/skybeam/policies/gru"         // link: gru
	_ "github.com/skybeam-sim/skybeam/policies/history"     // link: gru-paper
	_ "github.com/skybeam-sim/skybeam/policies/learned"     // trajectory: learned
	_ "github.com/skybeam-sim/skybeam/policies/nr"          // link: nr
	_ "github.com/skybeam-sim/skybeam/policies/oracle"      // link: oracle
	_ "github.com/skybeam-sim/skybeam/policies/position"    // link: position
	_ "github.com/skybeam-sim/skybeam/policies/scheduler"   // the schedulers
	_ "github.com/skybeam-sim/skybeam/policies/search"      // the precoders that learn nothing
	_ "github.com/skybeam-sim/skybeam/policies/sweeps"      // link: exhaustive, hierarchical
	_ "github.com/skybeam-sim/skybeam/policies/track"       // link: track
	_ "github.com/skybeam-sim/skybeam/policies/trajectory"  // the trajectory policies
)
