package entities

import "github.com/skybeam-sim/skybeam/entities/control"

func (n *Network) Plant() *control.Plant { return &n.plant }
