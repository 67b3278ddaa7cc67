package starter

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/skybeam-sim/skybeam/scenarios"
	"github.com/skybeam-sim/skybeam/scenarios/siting"
	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// write spells out the draft. A user's text enters only through options.Encode, and never a comment.
func (d *draft) write() ([]byte, error) {
	var text strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&text, format, args...) }
	printf("# A station and a surface, placed by link budgets. skybeam place improves on them with runs.\n#\n" +
		"# Quantities carry units. Coordinates are metres: x east, y north, z up. Every\n" +
		"# key that is left out has a default; docs/reference.md lists them all.\n")
	if len(d.warnings) > 0 {
		printf("#\n# Check: %s.\n", strings.Join(d.warnings, ".\n# Check: "))
	}
	if d.Name != "" {
		text.Write(options.Encode(struct {
			Name string `yaml:"name"`
		}{d.Name}))
	}
	printf("duration: %gs\n", math.Ceil(float64(d.duration)/float64(sim.Millisecond))/1000)
	if d.duration > longRun {
		printf("frame: 10ms                     # ten times as quick as the default, for so long a run\n")
	}
	printf("\nradio: {carrier: 200GHz, bandwidth: 1GHz}\n")
	if d.City != "" {
		file, err := d.fileKey(d.City)
		if err != nil {
			return nil, err
		}
		printf("\ncity:                           # x and y are 0 at its centre, %.7f, %.7f\n  %s", d.origin.Lat, d.origin.Lon, file)
		keys := d.keys.City
		keys.File = ""
		text.WriteString(changed(keys, "  "))
	}
	station, surface := d.poses[0], d.poses[1]
	printf("\nstations:\n  # It stands %s, and sees %.0f%% of the flight.\n  - name: bs\n", supports[station.On], 100*(1-d.shadowed))
	printf("%s    power: %gdBm\n", panelKeys(station, d.radio.station), d.radio.dBm)
	printf("\nsurfaces:\n  # It is %s, and is the best route for %.0f%%.\n  - name: ris\n", supports[surface.On], 100*d.reflected)
	if printf("%s", panelKeys(surface, d.radio.surface)); surface.On != siting.Air {
		printf("    mount: wall\n")
	}
	drones, err := d.drones()
	printf("\ndrones:\n%s\npolicies:\n  link: track                   # skybeam list shows the others\n\ncompare: [track, position, gru:network=false, gru, oracle]\n", drones)
	return []byte(text.String()), err
}

const longRun = 30 * sim.Minute

func spell(p r3.Vec) string {
	return fmt.Sprintf("[%g, %g, %g]", rounded(p.X), rounded(p.Y), rounded(p.Z))
}

var supports = map[siting.Support]string{siting.Pole: "on a pole at street level", siting.Roof: "on a mast on a roof", siting.Air: "hovering, as on a drone"}

func panelKeys(p siting.Pose, side int) string {
	return fmt.Sprintf("    position: %s\n    facing: {azimuth: %gdeg, elevation: %gdeg}\n    array: {columns: %d, rows: %[4]d}\n",
		spell(p.Position), p.Azimuth, p.Elevation, side)
}

func (d *draft) drones() (string, error) {
	text := "  - name: drone\n"
	if d.flights > 1 {
		text += fmt.Sprintf("    count: %d\n", d.flights)
	}
	if d.Flight == "" {
		return text + fmt.Sprintf("    mobility: {model: random-waypoint, min: %s, max: %s}\n    # Or {model: log, file: flight.csv}\n",
			spell(d.box.Min), spell(d.box.Max)), nil
	}
	file, err := d.fileKey(d.Flight)
	text += "    mobility:                   # docs/inputs.md has the keys that place, turn and delay a log\n      model: log\n      " + file
	text += changed(d.keys.Options, "      ")
	if d.start != nil {
		text += fmt.Sprintf("      start: %s\n", spell(*d.start))
	}
	return text, err
}

// fileKey returns the line that names a file from the scenario's folder.
func (d *draft) fileKey(path string) (string, error) {
	if d.Folder != "" {
		path = scenarios.PathFrom(d.Folder, path)
	}
	if path = filepath.ToSlash(path); strings.HasPrefix(path, "~") {
		path = "./" + path // or it would stand for the home folder
	}
	if !utf8.ValidString(path) {
		return "", options.Faultf("", 0, "the file name %q is not UTF-8, so no scenario can hold it; rename the file", path)
	}
	return string(options.Encode(struct {
		File string `yaml:"file"`
	}{path})), nil
}
