package units

import "math"

// Quantities, each stored in the unit that its comment names.
type (
	// Hertz is a frequency or a bandwidth.
	Hertz float64
	// Metres is a length.
	Metres float64
	// Speed is in metres a second.
	Speed float64
	// Angle is in radians.
	Angle float64
	// DB is a ratio of powers in decibels.
	DB float64
	// Watts is a power; files may give it in dBm.
	Watts float64
	// BitRate is in bits a second.
	BitRate float64
	// Bits is an amount of data.
	Bits float64
	// Kelvin is a temperature.
	Kelvin float64
	// Hectopascals is a pressure.
	Hectopascals float64
	// Density is in grams a cubic metre.
	Density float64
	// RainRate is in millimetres an hour.
	RainRate float64
	// Fraction is a share of 1; files give it in percent.
	Fraction float64
	// Flops is in floating-point operations a second.
	Flops float64
	// Kilograms is a mass.
	Kilograms float64
	// Joules is an energy.
	Joules float64
	// Acceleration is in metres a second squared.
	Acceleration float64
	// Jerk is in metres a second cubed.
	Jerk float64
	// AngularRate is in radians a second.
	AngularRate float64
)

// Degree is one degree of angle.
const Degree Angle = math.Pi / 180

// SpeedOfLight is in metres a second.
const SpeedOfLight = 299792458.0

// Wavelength returns c/f in metres.
func (f Hertz) Wavelength() float64 { return SpeedOfLight / float64(f) }

// Degrees returns a in degrees.
func (a Angle) Degrees() float64 { return float64(a / Degree) }

// Decibels returns a ratio of powers in dB; 0 gives −Inf.
func Decibels(ratio float64) DB { return DB(10 / math.Ln10 * math.Log(ratio)) }

// Ratio returns d as a ratio of powers.
func (d DB) Ratio() float64 { return math.Exp(float64(d) * (math.Ln10 / 10)) }

// DBm returns w in decibels over a milliwatt.
func (w Watts) DBm() float64 { return float64(Decibels(float64(w))) + 30 }
