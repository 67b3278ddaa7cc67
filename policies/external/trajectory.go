package external

import (
	"fmt"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
)

// NewTrajectory implements [policies.TrajectoryConfig].
func (c *Config) NewTrajectory(site *policies.FlightSite) (policies.Trajectory, error) {
	p, err := c.start()
	if err != nil {
		return nil, err
	}
	hello := greeting{Protocol: Version, Slot: "trajectory", Seed: site.Seed, Site: siteOf(&site.Site), FlightPeriod: site.FlightPeriod}
	hello.Backhauls, hello.Beamwidths = site.Backhauls, site.Beamwidths
	for _, f := range site.Fliers {
		hello.Fliers = append(hello.Fliers, flier{
			f.Name, f.Kind, f.Drone, append([]int{}, f.Routes...), box{pointOf(f.Box.Min), pointOf(f.Box.Max)}, f.Aims, f.Tilts,
			f.Cruise, f.MaxSpeed, f.Climb, f.Descent, f.Acceleration, f.Jerk, f.TurnRate, finite(f.Battery),
		})
	}
	t := &trajectory{process: p, site: site, motions: motionsOf(&site.Site), source: source{site: &site.Site, flight: site}}
	var policy policies.Trajectory = t
	if err := p.begin("the trajectory policy", func() error {
		answer, err := greet(p, hello, &t.source)
		if err == nil && answer.Agent != nil {
			policy, err = newAgentTrajectory(t, answer)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return policy, nil
}

type trajectory struct {
	*process
	site    *policies.FlightSite
	motions motions
	source  source
}

type flier struct {
	Name         string             `json:"name"`
	Kind         policies.FlierKind `json:"kind"`
	Drone        int                `json:"drone"`
	Routes       []int              `json:"routes"`
	Box          box                `json:"box"`
	Aims         bool               `json:"aims"`
	Tilts        bool               `json:"tilts"`
	Cruise       float64            `json:"cruise"`
	MaxSpeed     float64            `json:"max_speed"`
	Climb        float64            `json:"climb"`
	Descent      float64            `json:"descent"`
	Acceleration float64            `json:"acceleration"`
	Jerk         float64            `json:"jerk"`
	TurnRate     float64            `json:"turn_rate"`
	Battery      *float64           `json:"battery_j"`
}

type situation struct {
	Now    sim.Time     `json:"now_ps"`
	Fliers []flierState `json:"fliers"`
	Drones []droneState `json:"drones"`
	Moved  []move       `json:"moved,omitempty"`
}

type flierState struct {
	Position geo.Point `json:"position"`
	Velocity geo.Point `json:"velocity"`
	Facing   geo.Point `json:"facing"`
	Battery  *float64  `json:"battery_j"`
}

type droneState struct {
	Position   geo.Point `json:"position"`
	ReportedAt sim.Time  `json:"reported_at_ps"`
	Attached   bool      `json:"attached"`
	Route      int       `json:"route"`
	SNR        *float64  `json:"snr_db"`
	Queue      *float64  `json:"queue_bits"`
	Share      float64   `json:"share"`
}

type steering struct {
	Manoeuvres []struct {
		Velocity []float64 `json:"velocity"`
		Facing   []float64 `json:"facing"`
	} `json:"manoeuvres"`
	cost
	question
}

func (s *steering) answered() bool { return s.Manoeuvres != nil }

func (t *trajectory) Steer(seen *policies.Situation, manoeuvres []policies.Manoeuvre) (policies.Cost, error) {
	message := situation{Now: seen.Now, Moved: t.motions.follow(&t.site.Site)}
	for _, f := range seen.Fliers {
		message.Fliers = append(message.Fliers, flierState{pointOf(f.Position), pointOf(f.Velocity), pointOf(f.Facing), finite(f.Battery)})
	}
	for _, d := range seen.Drones {
		message.Drones = append(message.Drones, droneState{pointOf(d.Report.Position), d.Report.At, d.Attached, d.Route, finite(d.SNR), finite(d.Queue), d.Share})
	}
	var spent policies.Cost
	err := t.within(t.answer, func() error {
		answer, err := exchange[steering](t, message, &t.source)
		if err != nil {
			return err
		}
		spent = answer.convert()
		return t.accept(answer, manoeuvres)
	})
	return spent, err
}

func (t *trajectory) accept(answer *steering, into []policies.Manoeuvre) (err error) {
	if len(answer.Manoeuvres) != len(into) {
		return fmt.Errorf("gave %d manoeuvres for %d fliers; give one for each, in order", len(answer.Manoeuvres), len(into))
	}
	for i, given := range answer.Manoeuvres {
		if into[i].Velocity, err = optionalVector("gave the velocity", given.Velocity); err == nil {
			into[i].Facing, err = optionalVector("gave the facing", given.Facing)
		}
		if err != nil {
			return fmt.Errorf("for flier %q: %w", t.site.Fliers[i].Name, err)
		}
	}
	return nil
}
