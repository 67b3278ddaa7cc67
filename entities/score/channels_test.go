package score_test

import _ "github.com/skybeam-sim/skybeam/phy/channel/stochastic" // for the channels of many rays
