package units

import (
	"math/big"
	"strings"
)

// Dimension is a kind of quantity, with the units in which it may be written.
type Dimension struct {
	// Name is a noun such as "frequency".
	Name string
	// Example is a typical value with its unit.
	Example string

	units     []unit // 0 is printed in the first
	exactCase bool   // b and B differ, so text in a careless case can't be trusted
	formatted recentTexts
}

// A unit is worth size·x + zero of its type's own, where x is the number
// written or, for a level in decibels, 10^(number/10).
type unit struct {
	spellings  []string
	size, zero *big.Rat
	level      bool
	printed    bool
}

// read makes a unit that is understood but never printed.
func read(size, spellings string) unit {
	return unit{spellings: strings.Fields(spellings), size: rational(size), zero: new(big.Rat)}
}

// shown makes a unit that is also printed, in its first spelling.
func shown(size, spellings string) unit {
	u := read(size, spellings)
	u.printed = true
	return u
}

func (u unit) from(zero string) unit {
	u.zero = rational(zero)
	return u
}

func (u unit) inDecibels() unit {
	u.level = true
	return u
}

func rational(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

var (
	duration = &Dimension{Name: "duration", Example: "20ms", units: []unit{
		read("1e12", "s sec secs second seconds"), read("1e9", "ms msec"), read("1e6", "us µs μs usec"),
		read("1e3", "ns"), read("1", "ps"), read("60e12", "min mins minute minutes"),
		read("3600e12", "h hr hour hours"), read("86400e12", "d day days"),
	}}
	frequency = &Dimension{Name: "frequency", Example: "200GHz", units: []unit{
		shown("1", "Hz"), shown("1e3", "kHz"), shown("1e6", "MHz"), shown("1e9", "GHz"), shown("1e12", "THz"),
	}}
	length = &Dimension{Name: "length", Example: "70m", units: []unit{
		shown("1", "m metre metres meter meters"), shown("1e-3", "mm"), read("1e-2", "cm"), shown("1e3", "km"),
		read("1e-6", "um µm μm"), read("0.3048", "ft foot feet"),
	}}
	speed = &Dimension{Name: "speed", Example: "10m/s", units: []unit{
		shown("1", "m/s"), shown("5/18", "km/h kph kmh"), read("0.44704", "mph"),
		read("1852/3600", "kn kt knot knots"), read("0.3048", "ft/s"),
	}}
	angle = &Dimension{Name: "angle", Example: "20deg", units: []unit{
		shown(new(big.Rat).SetFloat64(float64(Degree)).String(), "deg ° º degree degrees"),
		shown("1", "rad radian radians"), read("1e-3", "mrad"),
	}}
	ratio = &Dimension{Name: "ratio", Example: "3dB", units: []unit{shown("1", "dB dBi")}}
	power = &Dimension{Name: "power", Example: "20dBm", units: []unit{
		shown("1", "W"), shown("1e-3", "dBm").inDecibels(), shown("1e-3", "mW"), shown("1e-6", "uW µW μW"),
		read("1e-9", "nW"), shown("1e3", "kW"), read("1", "dBW").inDecibels(),
	}}
	bitRate = &Dimension{Name: "bit rate", Example: "200Mb/s", exactCase: true, units: []unit{
		shown("1", "b/s bps bit/s"), shown("1e3", "kb/s kbps kbit/s Kb/s Kbps Kbit/s"), shown("1e6", "Mb/s Mbps Mbit/s"),
		shown("1e9", "Gb/s Gbps Gbit/s"), shown("1e12", "Tb/s Tbps Tbit/s"),
		read("8", "B/s"), read("8e3", "kB/s"), read("8e6", "MB/s"), read("8e9", "GB/s"),
		read("8192", "KiB/s"), read("8388608", "MiB/s"), read("8589934592", "GiB/s"),
	}}
	data = &Dimension{Name: "data size", Example: "32MB", exactCase: true, units: []unit{
		shown("8", "B byte bytes"), shown("8e3", "kB"), shown("8e6", "MB"), shown("8e9", "GB"), shown("8e12", "TB"),
		shown("8192", "KiB"), shown("8388608", "MiB"), shown("8589934592", "GiB"),
		shown("1", "bit b bits"), read("1e3", "kb kbit"), read("1e6", "Mb Mbit"), read("1e9", "Gb Gbit"),
	}}
	temperature = &Dimension{Name: "temperature", Example: "15C", units: []unit{
		shown("1", "K"), shown("1", "C °C ºC ℃ degC").from("273.15"), read("5/9", "F °F ºF degF").from("45967/180"),
	}}
	pressure = &Dimension{Name: "pressure", Example: "1013.25hPa", units: []unit{
		shown("1", "hPa mbar"), read("1e-2", "Pa"), read("10", "kPa"), read("1e3", "bar"), read("1013.25", "atm"),
	}}
	density = &Dimension{Name: "density", Example: "7.5g/m3", units: []unit{
		shown("1", "g/m3 g/m³ g/m^3"), read("1e3", "kg/m3 kg/m³ kg/m^3"),
	}}
	rainRate = &Dimension{Name: "rain rate", Example: "5mm/h", units: []unit{
		shown("1", "mm/h mm/hr"), read("25.4", "in/h in/hr"),
	}}
	share     = &Dimension{Name: "percentage", Example: "60%", units: []unit{shown("1e-2", "% percent")}}
	computing = &Dimension{Name: "computing speed", Example: "10GFLOP/s", units: []unit{
		shown("1", "FLOP/s FLOPS"), read("1e3", "kFLOP/s kFLOPS"), shown("1e6", "MFLOP/s MFLOPS"),
		shown("1e9", "GFLOP/s GFLOPS"), shown("1e12", "TFLOP/s TFLOPS"), shown("1e15", "PFLOP/s PFLOPS"),
	}}
	mass = &Dimension{Name: "mass", Example: "2kg", units: []unit{
		shown("1", "kg"), shown("1e-3", "g"), read("0.45359237", "lb lbs"),
	}}
	energy = &Dimension{Name: "stored energy", Example: "100Wh", units: []unit{
		shown("3600", "Wh"), shown("3600e3", "kWh"), shown("1", "J"), shown("1e3", "kJ"),
	}}
	acceleration = &Dimension{Name: "rate of acceleration", Example: "3m/s2", units: []unit{shown("1", "m/s2 m/s² m/s^2")}}
	jerk         = &Dimension{Name: "jerk", Example: "4m/s3", units: []unit{shown("1", "m/s3 m/s³ m/s^3")}}
	angularRate  = &Dimension{Name: "rate of turn", Example: "60deg/s", units: []unit{
		shown(new(big.Rat).SetFloat64(float64(Degree)).String(), "deg/s °/s"), shown("1", "rad/s"),
	}}
)
