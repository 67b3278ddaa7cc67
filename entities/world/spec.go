package world

import (
	"slices"

	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/phy"
	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// StationSpec is the keys of a base station's place, panel and radio.
type StationSpec struct {
	Name         string `yaml:"name" required:"true" doc:"Names its routes."`
	Platform     `yaml:",inline"`
	Array        antenna.Array `yaml:"array" default:"{columns: 32, rows: 32}" doc:"Its panel; the default gives about 33 dB at 100 m."`
	Oversampling int           `yaml:"oversampling" default:"2" min:"1" max:"8" doc:"Codebook beams for each element along an axis (assumed)."`
	Power        units.Watts   `yaml:"power" default:"20dBm" above:"0W" doc:"Total transmit power; typical in papers, where measured hardware gives 0dBm."`
	NoiseFigure  units.DB      `yaml:"noise_figure" default:"10dB" min:"0dB" max:"100dB" doc:"Of its receiver, for the uplink and for a backhaul."`
	Backhaul     *Backhaul     `yaml:"backhaul" doc:"Makes it a relay, which decodes and forwards in half duplex. If omitted, its link to the network is ideal."`
}

// Backhaul is the keys of a relay's radio link to the station that feeds it.
type Backhaul struct {
	Station string         `yaml:"station" shorthand:"true" required:"true" doc:"The station that feeds it; the name may stand in place of the whole section."`
	Array   *BackhaulArray `yaml:"array" doc:"The relay's panel for that link, which turns to face it; as large as its own if omitted."`
	Buffer  units.Bits     `yaml:"buffer" default:"1MB" min:"0B" doc:"The most that the relay holds for each drone or user (assumed)."`
}

// BackhaulArray is an [antenna.Array] whose size must be given, as no default would be the relay's.
type BackhaulArray struct {
	Columns       int             `yaml:"columns" required:"true" min:"1" max:"1048576" doc:"Elements in each row, side by side."`
	Rows          int             `yaml:"rows" required:"true" min:"1" max:"1048576" doc:"Elements in each column, one above another."`
	Element       antenna.Element `yaml:"element" default:"cosine" enum:"cosine,isotropic,3gpp" doc:"Each element's pattern."`
	Spacing       float64         `yaml:"spacing" default:"0.5" min:"0.05" max:"1" doc:"Distance between elements in wavelengths at the carrier."`
	TrueTimeDelay bool            `yaml:"true_time_delay" default:"false" doc:"Refused, as this panel never squints."`
}

// Check implements [options.Checker].
func (a BackhaulArray) Check(object options.Objector) {
	if antenna.Array(a).Check(object); a.TrueTimeDelay {
		object("true_time_delay", "has no effect on a panel that turns to face its beam and so never squints; remove it")
	}
}

// Mounting returns what carries the station.
func (s *StationSpec) Mounting() Mount {
	if s.Mobility == nil {
		return options.Or(s.Mount, OnWall)
	}
	return options.Or(s.Mount, OnGimbal)
}

// Check implements [options.Checker].
func (s *StationSpec) Check(object options.Objector) {
	s.check("station", s.Mounting(), object)
}

// The modes of a surface.
const (
	Passive = "passive"
	STAR    = "star"
	Active  = "active"
)

// SurfaceSpec is the keys of a reconfigurable intelligent surface.
type SurfaceSpec struct {
	Name         string `yaml:"name" required:"true" doc:"Names its routes, as in bs>ris."`
	Platform     `yaml:",inline"`
	Array        antenna.Array `yaml:"array" default:"{columns: 128, rows: 128}" doc:"Its elements; a much smaller passive surface can't carry data at 200 GHz."`
	Oversampling int           `yaml:"oversampling" default:"2" min:"1" max:"8" doc:"Codebook beams for each element along an axis (assumed)."`
	Bits         int           `yaml:"bits" default:"1" min:"0" max:"3" doc:"Phase bits of an element, 0 for continuous phases; PIN diodes give 1."`
	Loss         units.DB      `yaml:"loss" default:"1dB" min:"0dB" max:"100dB" doc:"Reflection loss, which on an active surface comes before the amplifier (assumed)."`
	SwitchTime   sim.Time      `yaml:"switch_time" default:"100us" min:"0s" max:"10s" doc:"Time to change its pattern; typical of PIN diodes, where liquid crystal takes up to 160ms."`
	Dwell        float64       `yaml:"dwell" default:"20" min:"1" max:"10000" doc:"Airtime of a drone's turn, in switch times; the default loses 5% to taking turns."`
	Stations     []string      `yaml:"stations" doc:"The stations that may use it; all if omitted."`
	After        []string      `yaml:"after" doc:"The surfaces that may feed it, beside the stations. With after: [a], each route that ends at a goes on to this surface, as in bs>a>b."`

	Mode          string          `yaml:"mode" default:"passive" enum:"passive,star,active" doc:"A passive surface reflects, a star surface also passes power through to its other side, and an active one amplifies what it reflects."`
	TransmitShare *units.Fraction `yaml:"transmit_share" above:"0%" max:"100%" doc:"The share of the power that a star surface passes through, while it reflects the rest: 50% if omitted."`
	Gain          *units.DB       `yaml:"gain" min:"0dB" max:"100dB" doc:"The most that an active surface's elements amplify: 20dB if omitted (assumed)."`
	Power         *units.Watts    `yaml:"power" above:"0W" doc:"The most that an active surface radiates in all, above which it lowers its gain: 10dBm if omitted (assumed)."`
	NoiseFigure   *units.DB       `yaml:"noise_figure" min:"0dB" max:"100dB" doc:"Of an active surface's amplifiers: 10dB if omitted (assumed)."`
}

// Mounting returns what carries the surface.
func (s *SurfaceSpec) Mounting() Mount { return options.Or(s.Mount, OnGimbal) }

// Admits reports whether a station may use the surface.
func (s *SurfaceSpec) Admits(station string) bool {
	return len(s.Stations) == 0 || slices.Contains(s.Stations, station)
}

// Check implements [options.Checker].
func (s *SurfaceSpec) Check(object options.Objector) {
	s.check("surface", s.Mounting(), object)
	refuse := func(given bool, key, mode string) {
		if given && s.Mode != mode {
			object(key, "has no effect on a surface with mode: %s; remove it, or set mode: %s", s.Mode, mode)
		}
	}
	refuse(s.TransmitShare != nil, "transmit_share", STAR)
	refuse(s.Gain != nil, "gain", Active)
	refuse(s.Power != nil, "power", Active)
	refuse(s.NoiseFigure != nil, "noise_figure", Active)
}

// NewRIS returns one face of the surface, with phases of so many bits.
func (s *SurfaceSpec) NewRIS(bits int, carrier units.Hertz) antenna.RIS {
	ris := antenna.NewRIS(s.Array, bits, s.Loss, carrier)
	if s.Mode == STAR {
		ris.Split(float64(options.Or(s.TransmitShare, 0.5)))
	}
	return ris
}

// Amplifier returns the amplifiers of an active surface, and nil for any other.
func (s *SurfaceSpec) Amplifier(bandwidth units.Hertz) *phy.Amplifier {
	if s.Mode != Active {
		return nil
	}
	return &phy.Amplifier{
		Elements: float64(s.Array.Elements()), Loss: (-s.Loss).Ratio(), Noise: float64(phy.NoisePower(bandwidth, options.Or(s.NoiseFigure, 10))),
		MaxGain: options.Or(s.Gain, 20).Ratio(), MaxOutput: float64(options.Or(s.Power, 0.01)),
	}
}

// TerminalSpec is the keys of a terminal's radio, and of how well it points.
type TerminalSpec struct {
	Array       antenna.Array       `yaml:"array" default:"{columns: 8, rows: 8}" doc:"One of its panels, which faces where it believes its station or surface to be."`
	NoiseFigure units.DB            `yaml:"noise_figure" default:"10dB" min:"0dB" max:"100dB" doc:"Of its receiver; typical in papers, where measured hardware gives 15.6dB."`
	Power       units.Watts         `yaml:"power" default:"10dBm" above:"0W" doc:"Its transmit power, for the uplink (assumed)."`
	Navigation  mobility.Navigation `yaml:"navigation" doc:"How well it knows and reports its position."`
	Training    *Training           `yaml:"beam_training" doc:"Has it train its own beam, as in NR's procedure P3, in place of trusting its navigation alone."`
	Wobble      mobility.Wobble     `yaml:"wobble" default:"{attitude: 1deg, position: 0.03m}" doc:"The sway that its pointing doesn't make up for (assumed)."`
}

// Training is the keys of a terminal's sweep of its own beam.
type Training struct {
	Period sim.Time `yaml:"period" default:"80ms" min:"1ms" doc:"Time between sweeps, in each of which the station repeats the serving beam (assumed)."`
}

// Check implements [options.Checker].
func (d *TerminalSpec) Check(object options.Objector) {
	if d.Array.TrueTimeDelay {
		object("array.true_time_delay", "has no effect on a drone or a user, whose panel turns to face its beam and so never squints; remove it")
	}
}

// BlockerSpec is the keys of a moving obstacle, or of several alike.
type BlockerSpec struct {
	Name     string                          `yaml:"name" required:"true" doc:"Seeds its motion."`
	Count    *int                            `yaml:"count" min:"1" doc:"How many alike; one if omitted."`
	Width    units.Metres                    `yaml:"width" default:"4.8m" above:"0m" max:"1000m" doc:"Of its screen; the default is TR 38.901's vehicle."`
	Height   units.Metres                    `yaml:"height" default:"1.4m" above:"0m" max:"1000m" doc:"Of its screen; the default is TR 38.901's vehicle."`
	Mobility options.Choice[mobility.Config] `yaml:"mobility" required:"true" doc:"How the screen's centre moves."`
}
