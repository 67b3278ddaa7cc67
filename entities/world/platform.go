package world

import (
	"github.com/skybeam-sim/skybeam/mobility"
	"github.com/skybeam-sim/skybeam/mobility/airframe"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/sim/units"
)

// Platform is the keys of what carries a station or a surface: where it is, how it faces, and how still it keeps.
type Platform struct {
	Position   *geo.Place                       `yaml:"position" excludes:"mobility" doc:"[x, y, z] in metres or {lat, lon, height}, for one that stays in place."`
	Mobility   *options.Choice[mobility.Config] `yaml:"mobility" excludes:"position" doc:"How it flies, in place of position."`
	Facing     Facing                           `yaml:"facing" doc:"Where its panel points. Only a star surface serves anything behind it."`
	Mount      *Mount                           `yaml:"mount" enum:"gimbal,body,wall" doc:"On a gimbal under a drone it flies, with wobble and navigation error. On the body it also tilts with the airframe. On a wall it is still and surveyed. If omitted, a station with a position is on a wall, and all else on a gimbal."`
	Airframe   *airframe.Spec                   `yaml:"airframe" doc:"The drone that carries it, unless it is on a wall: px4 if omitted."`
	Wobble     mobility.Wobble                  `yaml:"wobble" default:"{attitude: 0.05deg, position: 0.02m}" doc:"Its sway while it flies, as on a gimbal (assumed)."`
	Navigation NodeNavigation                   `yaml:"navigation" doc:"How far it strays from its plan while it flies, which it does if it has any wobble."`
}

// Mount is what a panel is fixed to.
type Mount string

// The mounts.
const (
	OnGimbal Mount = "gimbal"
	OnBody   Mount = "body"
	OnWall   Mount = "wall"
)

// Facing is the way that a panel's normal points: at fixed angles, or after other nodes.
type Facing struct {
	Azimuth   units.Angle `yaml:"azimuth" default:"0deg" min:"-360deg" max:"360deg" doc:"From +x (east) towards +y (north)."`
	Elevation units.Angle `yaml:"elevation" default:"0deg" min:"-90deg" max:"90deg" doc:"Up from the horizon."`

	Toward   *string           `yaml:"toward" excludes:"azimuth,elevation,between" doc:"A gimbal turns it to the station, surface, drone or user of that name, by reported positions. A name with a count stands for its members' mean direction."`
	Between  *[2]string        `yaml:"between" excludes:"azimuth,elevation" doc:"A gimbal turns it half way between two of those, as a mirror would face."`
	TurnRate units.AngularRate `yaml:"turn_rate" default:"60deg/s" above:"0deg/s" max:"1000deg/s" doc:"The fastest that the gimbal turns; PX4's rate of yaw."`
	Lag      sim.Time          `yaml:"lag" default:"500ms" min:"20ms" max:"1000s" doc:"Time constant with which the gimbal follows, which smooths the errors of reports (assumed)."`
}

// Frame returns the axes of a panel that faces at these angles.
func (f Facing) Frame() geo.Frame { return geo.Facing(f.Azimuth, f.Elevation) }

// Targets returns the names that a gimbal follows, of which fixed angles have none.
func (f Facing) Targets() []string {
	switch {
	case f.Toward != nil:
		return []string{*f.Toward}
	case f.Between != nil:
		return f.Between[:]
	}
	return nil
}

// NodeNavigation is the keys of a [mobility.Drift].
type NodeNavigation struct {
	Level       *units.Metres `yaml:"level_error" min:"0m" max:"100m" doc:"Standard deviation of the position error along x and along y: 0.1m if omitted, as for hovering by RTK, or 0m without wobble. GNSS alone gives 1.5m."`
	Height      *units.Metres `yaml:"height_error" min:"0m" max:"100m" doc:"Standard deviation of the error in height: 0.1m if omitted, or 0m without wobble. GNSS alone gives 3m."`
	Correlation *sim.Time     `yaml:"correlation" min:"10ms" max:"1d" doc:"Time over which the error's correlation falls to 1/e: 10s if omitted (assumed)."`
}

// Flight returns the platform's mobility, which for one with a position is to stay there.
func (p *Platform) Flight() mobility.Config {
	if p.Mobility != nil {
		return p.Mobility.Config
	}
	return mobility.Fixed{Position: *p.Position}
}

func (p *Platform) check(kind string, mount Mount, object options.Objector) {
	switch {
	case p.Position == nil && p.Mobility == nil:
		object("position", "is missing; give position: [x, y, z], or a mobility")
	case p.Position != nil && p.Mobility != nil:
		object("mobility", "and position both say where the %s is; keep one", kind)
	}
	usual := options.Defaults[Platform]()
	if mount == OnWall {
		refuse := func(given bool, key string) {
			if given {
				object(key, "has no effect on a %s with mount: wall, which is still and surveyed; remove it, or set mount: gimbal", kind)
			}
		}
		refuse(p.Mobility != nil, "mobility")
		refuse(p.Airframe != nil, "airframe")
		refuse(p.sways() && p.Wobble != usual.Wobble, "wobble")
		refuse(p.Navigation != NodeNavigation{}, "navigation")
	}
	controlled := p.Mobility != nil && IsControlled(p.Mobility.Config)
	if mount == OnBody && p.Facing.Targets() != nil {
		object("mount", "a panel on the body can't follow other nodes; set mount: gimbal, or give facing an azimuth and an elevation")
	}
	if mount == OnBody && p.Facing.TurnRate != usual.Facing.TurnRate {
		object("facing.turn_rate", "has no effect with mount: body, which turns with the airframe; set airframe.yaw_rate")
	}
	if p.Facing.Targets() == nil && !controlled {
		refuse := func(given bool, key string) {
			if given {
				object(key, "has no effect on a panel at fixed angles; remove it, or give facing.toward or facing.between")
			}
		}
		refuse(p.Facing.TurnRate != usual.Facing.TurnRate, "facing.turn_rate")
		refuse(p.Facing.Lag != usual.Facing.Lag, "facing.lag")
	}
	CheckAirframe(p.Airframe, controlled, mount == OnBody, object)
}

// IsControlled reports whether a mobility is the trajectory policy's to fly.
func IsControlled(flight mobility.Config) bool {
	_, is := flight.(*mobility.Controlled)
	return is
}

// CheckAirframe objects to limits that nothing would come up against.
func CheckAirframe(spec *airframe.Spec, controlled, onBody bool, object options.Objector) {
	if spec == nil {
		return
	}
	const uncontrolled = "has no effect on a flight that is laid down in advance; remove it, or set mobility: {model: controlled}"
	if spec.Acceleration != nil && !controlled {
		object("airframe.acceleration", uncontrolled)
	}
	if spec.Jerk != nil && !controlled {
		object("airframe.jerk", uncontrolled)
	}
	if spec.YawRate != nil && (!controlled || !onBody) {
		object("airframe.yaw_rate", "has an effect only on a controlled station or surface with mount: body; remove it")
	}
}

func (p *Platform) sways() bool { return p.Wobble.Attitude > 0 || p.Wobble.Position > 0 }

// hovering returns the platform's wobble and drift on a mount.
func (p *Platform) hovering(mount Mount) (wobble mobility.Wobble, drift mobility.Drift) {
	if mount == OnWall {
		return wobble, drift
	}
	var usual units.Metres
	if p.sways() {
		usual = 0.1
	}
	given := &p.Navigation
	return p.Wobble, mobility.Drift{Level: options.Or(given.Level, usual), Height: options.Or(given.Height, usual), Correlation: options.Or(given.Correlation, 10*sim.Second)}
}
