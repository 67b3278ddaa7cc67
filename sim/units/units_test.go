package units_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/units"
)

var (
	hertz    = units.DimensionOf(units.Hertz(0))
	metres   = units.DimensionOf(units.Metres(0))
	speed    = units.DimensionOf(units.Speed(0))
	angle    = units.DimensionOf(units.Angle(0))
	decibels = units.DimensionOf(units.DB(0))
	watts    = units.DimensionOf(units.Watts(0))
	bitRate  = units.DimensionOf(units.BitRate(0))
	bits     = units.DimensionOf(units.Bits(0))
	kelvin   = units.DimensionOf(units.Kelvin(0))
	pressure = units.DimensionOf(units.Hectopascals(0))
	density  = units.DimensionOf(units.Density(0))
	rain     = units.DimensionOf(units.RainRate(0))
	fraction = units.DimensionOf(units.Fraction(0))
	flops    = units.DimensionOf(units.Flops(0))
	mass     = units.DimensionOf(units.Kilograms(0))

	energy       = units.DimensionOf(units.Joules(0))
	acceleration = units.DimensionOf(units.Acceleration(0))
	jerk         = units.DimensionOf(units.Jerk(0))
	turning      = units.DimensionOf(units.AngularRate(0))

	dimensions = []*units.Dimension{
		hertz, metres, speed, angle, decibels, watts, bitRate, bits, kelvin, pressure, density, rain, fraction, flops, mass,
		energy, acceleration, jerk, turning,
	}
)

// The values follow from the units' definitions, and must be the nearest float64.
func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		dimension *units.Dimension
		value     float64
		spellings string // the first is how it prints
	}{
		{hertz, 2e11, "200GHz|0.2 THz|2e11 Hz|200ghz|200 GHZ|200000Mhz|+.2THz| 200\u00a0GHz |200\u202fGHz"},
		{hertz, 0, "0Hz|0|-0.0"},
		{metres, 70, "70m|0.07km|7000 cm|70 metres"},
		{metres, 12.192, "12.192m|40ft|40 feet"},
		{speed, 5, "5m/s|18 km/h|18 km / h|18KPH"},
		{speed, 18.52, "18.52m/s|36kn"},
		{speed, 4.4704, "4.4704m/s|10mph"},
		{angle, math.Pi / 2, "90deg|90°|90º|90 Degrees|1.5707963267948966rad"},
		{angle, -1, "-1rad|−1rad|−1000e−3 rad"},
		{decibels, -8, "-8dB|−8 db|-8dBi"},
		{watts, 0.1, "20dBm|100 mW|0.1W|20DBM|-10dBW|100mw|1e5µW|1e5μW"},
		{watts, 0.001, "0dBm|1mW"},
		{watts, 0.021, "21mW"},
		{bitRate, 2e8, "200Mb/s|200Mbps|0.2 Gbit/s|25MB/s"},
		{bits, 256e6, "32MB|256Mb|256 Mbit|32000kB"},
		{bits, 8 << 20, "1MiB|1024KiB"},
		{kelvin, 288.15, "15C|15°C|15 ° C|288.15K|15c|59°F|15℃"},
		{kelvin, 233.15, "-40C|-40F"},
		{pressure, 1013.25, "1013.25hPa|101325 Pa|1atm|1013.25 mbar|1013.25HPA"},
		{density, 7.5, "7.5g/m3|7.5 g/m³|7.5g/m^3|0.0075kg/m3"},
		{rain, 25.4, "25.4mm/h|1in/h"},
		{fraction, 0.6, "60%|60 %"},
		{flops, 1e10, "10GFLOP/s|10 GFLOPS|0.01 tflop/s"},
		{mass, 0.249, "249g|0.249kg"},
		{energy, 360e3, "100Wh|0.1kWh|360kJ|360000J"},
		{acceleration, 3, "3m/s2|3 m/s²|3m/s^2"},
		{jerk, 4, "4m/s3|4 m/s³"},
		{turning, math.Pi, "180deg/s|180°/s"},
	} {
		spellings := strings.Split(c.spellings, "|")
		if got := c.dimension.Format(c.value); got != spellings[0] {
			t.Errorf("%v prints as %s, want %s", c.value, got, spellings[0])
		}
		for _, text := range spellings {
			if got, err := c.dimension.Parse(text); err != nil || got != c.value {
				t.Errorf("%q: got %v, %v; want %v", text, got, err, c.value)
			}
		}
	}
}

func TestNothingIsMisread(t *testing.T) {
	for _, c := range []struct {
		dimension    *units.Dimension
		text, advice string
	}{
		{hertz, "200", "needs a unit"},
		{hertz, "28e9", "needs a unit"},
		{watts, "0", "needs a unit"},
		{kelvin, "0", "needs a unit"},
		{fraction, "0.6", "60%"},
		{watts, "100 MW", "did you mean 100mW?"},
		{watts, "100 \u039cW", "did you mean 100µW?"},
		{watts, "20dB", "did you mean 20dBm or 20dBW?"},
		{decibels, "3dBm", "no unit of ratio"},
		{hertz, "100mHz", "did you mean 100MHz?"},
		{hertz, "100mhz", "did you mean 100MHz?"},
		{hertz, "200G", "did you mean 200GHz?"},
		{metres, "1Mm", "did you mean 1mm?"},
		{bits, "32mb", "did you mean 32MB or 32Mb?"},
		{bits, "1gb", "did you mean 1GB or 1Gb?"},
		{bitRate, "200MBps", "did you mean 200Mbps?"},
		{bitRate, "200Mb", "did you mean 200Mb/s or 200MB/s?"},
		{hertz, "0,2 THz", "comma"},
		{hertz, "1 000 Hz", "malformed number"},
		{hertz, "1.000.000Hz", "malformed number"},
		{hertz, "1e9999Hz", "malformed number"},
		{hertz, "10³Hz", "no unit"},
		{hertz, "0x10Hz", "no unit"},
		{hertz, "1e308THz", "too large"},
		{watts, "9999dBm", "too large"},
		{hertz, "NaN Hz", "is no frequency"},
		{decibels, "-Inf dB", "is no ratio"},
		{hertz, "", "is no frequency"},
		{hertz, strings.Repeat("1", 200) + "Hz", "too long"},
	} {
		if got, err := c.dimension.Parse(c.text); err == nil || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%q: got %v, %v; want an error with %q", c.text, got, err, c.advice)
		}
	}
}

func TestTime(t *testing.T) {
	for spellings, want := range map[string]sim.Time{
		"8.9us|8.9µs|8.9 μs|0.0000089s|8.9US": 8_900_000,
		"30d|720h|30 days":                    2_592_000_000_000_000_000,
		"2591999.999999999999s":               2_591_999_999_999_999_999,
		"60s|1min":                            sim.Minute,
		"1h|60 min":                           sim.Hour,
		"-1.5ms|−1500us":                      -1_500_000_000,
		"333.333333333ms|0.3333333333333333s": 333_333_333_333,
		"2ps|1.6ps":                           2,
		"0s|0":                                0,
	} {
		texts := strings.Split(spellings, "|")
		if got := units.FormatTime(want); got != texts[0] {
			t.Errorf("got %s, want %s", got, texts[0])
		}
		for _, text := range texts {
			if got, err := units.ParseTime(text); err != nil || got != want {
				t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
			}
		}
	}
	for text, advice := range map[string]string{
		"5": "needs a unit", "1m": "1ms or 1min", "1Ms": "1ms", "1h30min": "one number", "0.1ps": "shorter", "1m s": "no unit",
	} {
		if _, err := units.ParseTime(text); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%q: got %v, want an error with %q", text, err, advice)
		}
	}
	for _, text := range []string{"54d", "-54d", "214d", "1e999s"} {
		if _, err := units.ParseTime(text); !errors.Is(err, units.ErrTooLarge) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestPrintingIsExact(t *testing.T) {
	for _, d := range dimensions {
		pattern := regexp.MustCompile(d.Pattern())
		rapid.Check(t, func(t *rapid.T) {
			want := rapid.Float64().Draw(t, d.Name)
			text := d.Format(want)
			if got, err := d.Parse(text); err != nil || got != want || !pattern.MatchString(text) {
				t.Fatalf("%v printed as %q, read as %v, %v", want, text, got, err)
			}
		})
	}
	pattern := regexp.MustCompile(units.TimePattern())
	rapid.Check(t, func(t *rapid.T) {
		want := sim.Time(rapid.Int64Range(-int64(sim.Never), int64(sim.Never)).Draw(t, "time"))
		text := units.FormatTime(want)
		if got, err := units.ParseTime(text); err != nil || got != want || !pattern.MatchString(text) {
			t.Fatalf("%d printed as %q, read as %d, %v", want, text, got, err)
		}
	})
}

func TestTypesPrintWithUnitsButAreNumbersInJSON(t *testing.T) {
	values := []any{
		units.Hertz(2), units.Metres(2), units.Speed(2), units.Angle(2), units.DB(2), units.Watts(2), units.BitRate(2), units.Bits(2),
		units.Kelvin(2), units.Hectopascals(2), units.Density(2), units.RainRate(2), units.Fraction(2), units.Flops(2), units.Kilograms(2),
	}
	if got := fmt.Sprint(values); got != "[2Hz 2m 2m/s 2rad 2dB 2W 2b/s 2bit 2K 2hPa 2g/m3 2mm/h 200% 2FLOP/s 2kg]" {
		t.Error(got)
	}
	if got, err := json.Marshal(values); err != nil || string(got) != "["+strings.Repeat("2,", 14)+"2]" {
		t.Error(string(got), err)
	}
}

func FuzzParse(f *testing.F) {
	for _, d := range dimensions {
		f.Add(d.Example)
	}
	f.Add("−8.9e−3 µs")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range dimensions {
			if value, err := d.Parse(text); err == nil {
				if again, err := d.Parse(d.Format(value)); err != nil || again != value {
					t.Fatalf("%q is %v, but %s is %v, %v", text, value, d.Format(value), again, err)
				}
			}
		}
		if value, err := units.ParseTime(text); err == nil {
			if again, err := units.ParseTime(units.FormatTime(value)); err != nil || again != value {
				t.Fatalf("%q is %d, then %d, %v", text, value, again, err)
			}
		}
	})
}

func ExampleParse() {
	power, _ := units.Parse[units.Watts]("100 mW")
	fmt.Println(float64(power), power)
	_, err := units.Parse[units.Hertz]("200")
	fmt.Println(err)
	// Output:
	// 0.1 20dBm
	// 200 needs a unit (Hz, kHz, MHz, GHz, THz), as in 200GHz
}
