package traffic

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
	"github.com/skybeam-sim/skybeam/traces"
)

// Config is a traffic model's options.
type Config interface {
	keys() *FlowKeys
	traits() traits
	// open returns the source of one flow, which draws from the stream of that name.
	open(f *flow, seed uint64, stream string) source
}

// traits is what a model makes of a flow, unless its keys say otherwise.
type traits struct {
	priority  int
	direction string // or else the radio's
	deadline  sim.Time
}

// Models is the registry of traffic models.
var Models = options.NewRegistry[Config]("traffic model", "model")

func init() {
	Models.Register("full-buffer", "always has data to send", func() Config { return new(FullBuffer) })
	Models.Register("constant", "an even flow into a finite buffer", func() Config { return new(Constant) })
	Models.Register(traces.VideoFlow, "frames of random size, with a larger key frame now and then", func() Config { return new(Video) })
	Models.Register(traces.CommandFlow, "small messages that steer a drone, each with a deadline", func() Config { return new(Command) })
	Models.Register(traces.TCPFlow, "an endless transfer under Reno or CUBIC", func() Config { return new(TCP) })
}

// FullBuffer is a terminal that always has data to send.
type FullBuffer struct {
	FlowKeys `yaml:",inline"`
}

func (*FullBuffer) traits() traits { return traits{priority: 3} }

func (*FullBuffer) open(f *flow, _ uint64, _ string) source {
	return &endless{flow: f, lane: f.addLane(f.uplink)}
}

// Buffering holds the keys that all queued models share.
type Buffering struct {
	Buffer units.Bits `yaml:"buffer" default:"32MB" above:"0B" doc:"Size of the queue; what finds it full is dropped."`
	Packet units.Bits `yaml:"packet" default:"1500B" above:"0B" doc:"Size of a packet, whose sending time is the least latency; Ethernet's."`
}

// Constant is an even flow.
type Constant struct {
	Rate      units.BitRate `yaml:"rate" required:"true" above:"0b/s" doc:"Offered load."`
	Buffering `yaml:",inline"`
	FlowKeys  `yaml:",inline"`
}

func (*Constant) traits() traits { return traits{priority: 2} }

func (c *Constant) open(f *flow, _ uint64, _ string) source {
	return f.queued(&Queue{Buffering: c.Buffering, inflow: float64(c.Rate), nextBurst: sim.Never})
}

// Video follows the XR model of 3GPP TR 38.838, 5.1.1: frames at a fixed rate
// whose sizes are Gaussian, with a deviation of 10.5% of the mean, cut off at
// ±50%. The first of each group of pictures is a key frame.
type Video struct {
	Rate      units.BitRate `yaml:"rate" default:"45Mb/s" above:"0b/s" doc:"Mean offered load; TR 38.838's high-quality stream."`
	FrameRate units.Hertz   `yaml:"frame_rate" default:"60Hz" min:"0.01Hz" max:"10kHz" doc:"Pictures a second; TR 38.838's baseline."`
	Group     int           `yaml:"group" default:"8" min:"1" max:"1000000" doc:"Pictures from one key frame to the next."`
	KeyRatio  float64       `yaml:"key_ratio" default:"2" min:"1" max:"1000" doc:"Mean size of a key frame over that of the others."`
	Jitter    sim.Time      `yaml:"jitter" default:"0ms" min:"0ms" max:"10s" doc:"Deviation of a frame's arrival, cut off at twice that; TR 38.838 has 2ms."`
	Deadline  *sim.Time     `yaml:"deadline" min:"1us" max:"1h" doc:"A frame is late unless all of it arrives within this time of joining the queue. If omitted, frames are not counted."`
	Buffering `yaml:",inline"`
	FlowKeys  `yaml:",inline"`
}

const (
	sizeDeviation = 0.105
	sizeCutOff    = 0.5
	jitterCutOff  = 2 // deviations
)

func (v *Video) interval() sim.Time { return sim.Seconds(1 / float64(v.FrameRate)) }

// Check implements [options.Checker].
func (v *Video) Check(object options.Objector) {
	if most := v.interval() / (2 * jitterCutOff); v.Jitter > most {
		object("jitter", "%v would let frames overtake each other at %v; give at most a quarter of their interval, %v", v.Jitter, v.FrameRate, most/sim.Microsecond*sim.Microsecond)
	}
}

func (v *Video) traits() traits { return traits{priority: 2, deadline: options.Or(v.Deadline, 0)} }

func (v *Video) open(f *flow, seed uint64, stream string) source {
	random, interval, group := sim.NewStream(seed, stream), v.interval(), float64(v.Group)
	ordinary := float64(v.Rate) / float64(v.FrameRate) * group / (group - 1 + v.KeyRatio)
	// Cameras are not in step with each other.
	first, picture := sim.Time(random.Int64N(int64(interval))), random.IntN(v.Group)
	gap := func() sim.Time { return interval }
	if v.Jitter > 0 {
		jitters, last := sim.NewStream(seed, "jitter/"+stream), sim.Time(0)
		gap = func() sim.Time {
			before := last
			last = sim.Time(float64(v.Jitter) * cutGaussian(jitters, 1, jitterCutOff))
			return interval + last - before
		}
	}
	return f.queued(&Queue{Buffering: v.Buffering, nextBurst: f.start + first, burst: func() (float64, sim.Time) {
		size := ordinary
		if picture%v.Group == 0 {
			size *= v.KeyRatio
		}
		picture++
		return size * (1 + cutGaussian(random, sizeDeviation, sizeCutOff)), gap()
	}})
}

func cutGaussian(random *sim.Stream, deviation, cutOff float64) float64 {
	for {
		if value := deviation * random.NormFloat64(); math.Abs(value) <= cutOff {
			return value
		}
	}
}

// Command is the messages of direct stick steering in 3GPP TS 22.125, table 7.2-1.
type Command struct {
	Period   sim.Time   `yaml:"period" default:"40ms" min:"100us" max:"1h" doc:"From one command to the next; TS 22.125's for steering by stick."`
	Deadline sim.Time   `yaml:"deadline" default:"40ms" min:"1us" max:"1h" doc:"A command is late unless it arrives within this time; TS 22.125's for the same."`
	Size     units.Bits `yaml:"size" default:"100B" min:"1B" max:"1GB" doc:"Of a command with its headers (assumed)."`
	Buffer   units.Bits `yaml:"buffer" default:"1MB" above:"0B" doc:"Size of the queue; what finds it full is dropped."`
	FlowKeys `yaml:",inline"`
}

// Check implements [options.Checker].
func (c *Command) Check(object options.Objector) {
	if c.Size > c.Buffer {
		object("size", "a command of %v doesn't fit the buffer of %v; make it smaller, or the buffer larger", c.Size, c.Buffer)
	}
}

func (c *Command) traits() traits {
	return traits{priority: 1, direction: downlink, deadline: c.Deadline}
}

func (c *Command) open(f *flow, seed uint64, stream string) source {
	return f.queued(&Queue{
		Buffering: Buffering{Buffer: c.Buffer, Packet: min(c.Size, packetBits)},
		nextBurst: f.start + sim.Time(sim.NewStream(seed, stream).Int64N(int64(c.Period))),
		burst:     func() (float64, sim.Time) { return float64(c.Size), c.Period },
	})
}
