package external

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/phy/antenna"
	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// site is a [policies.Site] as it is sent. The city and the budgets are there for the asking.
type site struct {
	Drones          []drone     `json:"drones"`
	Routes          []route     `json:"routes"`
	Map             mapAccuracy `json:"map"`
	Airspace        box         `json:"airspace"`
	Carrier         float64     `json:"carrier_hz"`
	Diffraction     bool        `json:"diffraction"`
	Period          sim.Time    `json:"period_ps"`
	ProbeNoise      float64     `json:"probe_noise_db"`
	Floor           float64     `json:"floor_db"`
	Usable          float64     `json:"usable_db"`
	WithinStation   sim.Time    `json:"within_station_ps"`
	BetweenStations sim.Time    `json:"between_stations_ps"`
}

type mapAccuracy struct {
	Known       bool    `json:"known"`
	LevelError  float64 `json:"level_error_m"`
	HeightError float64 `json:"height_error_m"`
}

type box struct {
	Min geo.Point `json:"min"`
	Max geo.Point `json:"max"`
}

type drift struct {
	LevelError  float64  `json:"level_error_m"`
	HeightError float64  `json:"height_error_m"`
	Correlation sim.Time `json:"correlation_ps"`
}

type drone struct {
	Name         string   `json:"name"`
	LevelError   float64  `json:"level_error_m"`
	HeightError  float64  `json:"height_error_m"`
	HeadingError float64  `json:"heading_error_rad"`
	Correlation  sim.Time `json:"correlation_ps"`
	Interval     sim.Time `json:"interval_ps"`
	Delay        sim.Time `json:"delay_ps"`
	User         bool     `json:"user"`
	Backhaul     bool     `json:"backhaul"`
}

type route struct {
	Name    string `json:"name"`
	Station int    `json:"station"`
	Root    int    `json:"root"`
	Relayed bool   `json:"relayed"`
	motion
	Airspace  box        `json:"airspace"`
	Array     array      `json:"array"`
	Codebooks []codebook `json:"codebooks"`
	ProbeTime sim.Time   `json:"probe_time_ps"`
	Hovers    bool       `json:"hovers"`
	Drift     drift      `json:"drift"`
}

// motion is what changes of a route as its nodes move.
type motion struct {
	Pose     pose       `json:"pose"`
	Velocity geo.Point  `json:"velocity"`
	Spin     geo.Point  `json:"spin"`
	Feed     geo.Point  `json:"feed"`
	FeedRate [2]float64 `json:"feed_rate"`
}

func motionOf(r *policies.Route) motion {
	return motion{poseOf(r.Pose), pointOf(r.Velocity), pointOf(r.Spin), pointOf(r.Feed), [2]float64{r.FeedRate.X, r.FeedRate.Y}}
}

type pose struct {
	Position geo.Point `json:"position"`
	Normal   geo.Point `json:"normal"`
	Across   geo.Point `json:"across"`
	Up       geo.Point `json:"up"`
}

type array struct {
	Columns       int             `json:"columns"`
	Rows          int             `json:"rows"`
	Element       antenna.Element `json:"element"`
	Spacing       float64         `json:"spacing"`
	TrueTimeDelay bool            `json:"true_time_delay"`
	Beamwidths    [2]*float64     `json:"beamwidths"`
}

type codebook struct {
	Columns int        `json:"columns"`
	Rows    int        `json:"rows"`
	First   [2]float64 `json:"first"`
	Step    [2]float64 `json:"step"`
}

func siteOf(s *policies.Site) *site {
	sent := &site{
		Carrier: float64(s.Carrier), Diffraction: s.Diffraction, Period: s.Period,
		ProbeNoise: float64(s.ProbeNoise), Floor: float64(s.Floor), Usable: float64(s.Usable),
		WithinStation: s.WithinStation, BetweenStations: s.BetweenStations,
		Map: mapAccuracy{s.Map.Known, float64(s.Map.Level), float64(s.Map.Height)}, Airspace: box{pointOf(s.Airspace.Min), pointOf(s.Airspace.Max)},
	}
	for _, d := range s.Drones {
		n := d.Navigation
		sent.Drones = append(sent.Drones, drone{d.Name, float64(n.Level), float64(n.Height), float64(n.Heading), n.Correlation, n.Interval, n.Delay, d.User, d.Backhaul})
	}
	for _, r := range s.Routes {
		sent.Routes = append(sent.Routes, route{
			r.Name, r.Station, r.Root, r.Relayed, motionOf(&r), box{pointOf(r.Airspace.Min), pointOf(r.Airspace.Max)}, arrayOf(r.Array), levelsOf(r.Codebook), r.ProbeTime,
			r.Hovers, drift{float64(r.Drift.Level), float64(r.Drift.Height), r.Drift.Correlation},
		})
	}
	return sent
}

// motions is those of the routes, as last told.
type motions []motion

type move struct {
	Route int `json:"route"`
	motion
}

func motionsOf(s *policies.Site) (told motions) {
	for i := range s.Routes {
		told = append(told, motionOf(&s.Routes[i]))
	}
	return told
}

// follow returns those that have changed since.
func (told motions) follow(s *policies.Site) (moved []move) {
	for i := range told {
		if now := motionOf(&s.Routes[i]); now != told[i] {
			told[i], moved = now, append(moved, move{i, now})
		}
	}
	return moved
}

func poseOf(p geo.Pose) pose {
	return pose{pointOf(p.Position), pointOf(p.Normal), pointOf(p.Across), pointOf(p.Up)}
}

func pointOf(v r3.Vec) geo.Point { return geo.Point{v.X, v.Y, v.Z} }

func arrayOf(a antenna.Array) array {
	u, v := a.Beamwidths()
	return array{a.Columns, a.Rows, a.Element, a.Spacing, a.TrueTimeDelay, [2]*float64{finite(u), finite(v)}}
}

func levelsOf(finest antenna.Codebook) []codebook {
	levels := make([]codebook, finest.Levels())
	for level := range levels {
		c, sent := finest.Coarser(level), &levels[level]
		sent.Columns, sent.Rows = c.Columns, c.Rows
		sent.First[0], sent.First[1] = c.Cosines(0)
		sent.Step[0], sent.Step[1] = c.Steps()
	}
	return levels
}

// finite makes an infinity null, as JSON has none.
func finite[F ~float64](x F) *float64 {
	if math.IsInf(float64(x), 0) {
		return nil
	}
	return new(float64(x))
}
