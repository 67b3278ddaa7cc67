package airframe

import (
	"math"

	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Spec is the keys of an airframe. One that is omitted keeps the model's value.
type Spec struct {
	Model        string              `yaml:"model" default:"px4" enum:"px4,matrice-100" shorthand:"true" doc:"px4 has that autopilot's default limits and the rotor of Zeng, Xu and Zhang; matrice-100 is fitted to measured flights."`
	Mass         *units.Kilograms    `yaml:"mass" above:"0kg" max:"1000kg" doc:"The mass with its payload; if omitted, 2.04kg for px4 and 3.68kg for matrice-100."`
	MaxSpeed     *units.Speed        `yaml:"max_speed" min:"0.1m/s" max:"100m/s" doc:"The highest level speed through the air; if omitted, 12m/s for px4 and 17m/s for matrice-100."`
	Climb        *units.Speed        `yaml:"climb" min:"0.1m/s" max:"100m/s" doc:"The highest rate of climb; if omitted, 3m/s for px4 and 5m/s for matrice-100."`
	Descent      *units.Speed        `yaml:"descent" min:"0.1m/s" max:"10m/s" doc:"The highest rate of descent; if omitted, 1.5m/s for px4 and 4m/s for matrice-100."`
	Acceleration *units.Acceleration `yaml:"acceleration" min:"0.1m/s2" max:"20m/s2" doc:"The highest acceleration of controlled flight; 3m/s2 if omitted."`
	Jerk         *units.Jerk         `yaml:"jerk" min:"0.5m/s3" max:"1000m/s3" doc:"How fast that acceleration may change; 4m/s3 if omitted."`
	Tilt         *units.Angle        `yaml:"tilt" min:"1deg" max:"80deg" doc:"The greatest tilt from level; if omitted, 45deg for px4 and 35deg for matrice-100."`
	YawRate      *units.AngularRate  `yaml:"yaw_rate" above:"0deg/s" max:"3600deg/s" doc:"The fastest turn; if omitted, 60deg/s for px4 and 150deg/s for matrice-100."`
	Battery      *units.Joules       `yaml:"battery" above:"0Wh" doc:"The energy on board, such as 100Wh; there is no limit if it is omitted."`
}

// Airframe returns the model with the keys' overrides. A mass that is not nil
// overrides the key's. A nil Spec is the default airframe.
func (s *Spec) Airframe(mass *units.Kilograms) Airframe {
	if s == nil {
		s = new(Spec)
	}
	a := px4
	if s.Model == "matrice-100" {
		a = matrice100
	}
	override(&a.Mass, s.Mass)
	override(&a.Mass, mass)
	override(&a.MaxSpeed, s.MaxSpeed)
	override(&a.Climb, s.Climb)
	override(&a.Descent, s.Descent)
	override(&a.Acceleration, s.Acceleration)
	override(&a.Jerk, s.Jerk)
	override(&a.MaxTilt, s.Tilt)
	override(&a.YawRate, s.YawRate)
	override(&a.Battery, s.Battery)
	a.Cruise = min(a.Cruise, a.MaxSpeed)
	return a
}

func override[Q ~float64](value *float64, given *Q) { *value = float64(options.Or(given, Q(*value))) }

// The rotor of Zeng, Xu and Zhang (IEEE Trans. Wireless Commun. 18(4), 2019).
const (
	discArea, solidity = 0.503, 0.05
	tipSpeed           = 120.0
	profileDrag        = 0.012
	fuselageDrag       = 0.6
)

var px4 = Airframe{
	Mass: 2.04, Cruise: 5, MaxSpeed: 12, Climb: 3, Descent: 1.5, Acceleration: 3, Jerk: 4,
	MaxTilt: float64(45 * units.Degree), YawRate: float64(60 * units.Degree), Battery: math.Inf(1),
	rotor: rotor{
		disc: 2 * airDensity * discArea, induced: 1.1, work: 1,
		profile:  profileDrag / 8 * airDensity * solidity * discArea * tipSpeed,
		bodyDrag: fuselageDrag / 2 * airDensity * solidity * discArea,
	},
}

// matrice100 has nominal limits. Its rotor gives battery power: 477 W in a hover, as measured, and otherwise a
// least-squares fit to the odd-numbered flights of Rodrigues et al. (doi 10.1184/R1/12683453).
var matrice100 = Airframe{
	Mass: 3.68, Cruise: 5, MaxSpeed: 17, Climb: 5, Descent: 4, Acceleration: 3, Jerk: 4,
	MaxTilt: float64(35 * units.Degree), YawRate: float64(150 * units.Degree), Battery: math.Inf(1),
	rotor: rotor{disc: 2 * airDensity * 0.2, induced: 1.5402, work: 1.5866, rotorDrag: 0.08525, bodyDrag: 0.03341},
}
