package handover

// reviewBackhaul keeps a relay on the air while its backhaul reaches the network, and for T310 after that is lost.
func (c *Connection) reviewBackhaul() {
	switch relay := c.Fed(); {
	case c.Usable() && !c.Cell().Silent:
		relay.Silent = false
		c.lapse.Stop()
	case !relay.Silent && !c.lapse.Running():
		c.lapse.Set(c.config.Failure.T310)
	}
}

// silenceRelay fails the links of a relay's terminals, as the indication of a backhaul's failure does (TS 38.340, 5.4).
func (c *Connection) silenceRelay() {
	c.Fed().Silent = true
	for _, other := range c.config.connections {
		if other.Attached && other.Cell() == c.Fed() {
			other.t310.Stop()
			other.fail()
		}
	}
}
