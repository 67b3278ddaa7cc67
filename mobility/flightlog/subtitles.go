package flightlog

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/skybeam-sim/skybeam/internal/numeral"
)

// DJI's cameras write a subtitle for each frame or second of a video. Newer ones label
// each number; older ones write GPS(a, b, …), in an order that depends on the model.
var (
	subtitleTime = regexp.MustCompile(`(?m)^\s*(\d\d?):(\d\d):(\d\d)[,.](\d+)\s*-->`)
	subtitlePair = newLabel(`\s*\(\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*[,)]`, "gps", "rtk")

	subtitleLatitude  = newLabel(`\s*:\s*(-?[\d.]+)`, "latitude")
	subtitleLongitude = newLabel(`\s*:\s*(-?[\d.]+)`, "longitude", "longtitude")
	subtitleHeight    = newLabel(`\s*[:(]\s*(-?[\d.]+)\s*(ft)?`, "rel_alt", "barometer", "hb")
	subtitleOldHeight = newLabel(`\s+(-?[\d.]+)\s*(ft)?`, "h")
	subtitleAltitude  = newLabel(`\s*:\s*(-?[\d.]+)\s*(ft)?`, "abs_alt", "altitude")
)

// label is a number's names, and the pattern of what follows them. To look for the names first is ten times as fast as one pattern for both.
type label struct {
	names []string
	value *regexp.Regexp
}

func newLabel(value string, names ...string) label {
	return label{names, regexp.MustCompile("^" + value)}
}

// find returns the submatches after the first name that starts a word and has a value, in a text in lower case.
func (l label) find(text string) (found []string) {
	first := len(text)
	for _, name := range l.names {
		for at := strings.Index(text, name); at >= 0 && at < first; {
			rest := text[at+len(name):]
			if at == 0 || !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_", rune(text[at-1])) {
				if value := l.value.FindStringSubmatch(rest); value != nil {
					first, found = at, value
				}
			}
			next := strings.Index(rest, name)
			if next < 0 {
				break
			}
			at += len(name) + next
		}
	}
	return found
}

var errPairOrder = errors.New("DJI's models differ in whether GPS(a, b) starts with the longitude or the latitude; " +
	"give columns: {lon: 1, lat: 2} or columns: {lat: 1, lon: 2}")

// subtitles gathers the captions as they come.
type subtitles struct {
	track
	quota
	columns  Columns
	caption  sample
	relative bool // some caption has a height above take-off
}

func decodeSubtitles(in input, opts *Options) (contents, error) {
	s := &subtitles{columns: opts.Columns}
	if !slices.Contains([]Columns{{}, {Lon: "1", Lat: "2"}, {Lat: "1", Lon: "2"}}, s.columns) {
		return nil, errPairOrder
	}
	if err := eachLine(in.text(), s.read); err != nil {
		return nil, err
	}
	s.close()
	if len(s.samples) == 0 {
		return nil, atLine(1, errors.New("these are subtitles without positions; turn on video captions in DJI's app, or give the flight's log as CSV"))
	}
	r := &recording{datum: unstated}
	if s.relative {
		r.datum = aboveGround
	}
	r.notef("read %s, and kept those with a new position", numeral.Count(len(s.samples), "caption"))
	s.thin()
	if s.coarse() {
		r.warnings = append(r.warnings, "the captions give degrees to only four decimals, about 11 m, so the flight moves in steps; give the flight's log as CSV for its true path")
	}
	return r.holdOnly(&s.track), nil
}

func (s *subtitles) read(line int, text string) (err error) {
	var at []string
	if strings.Contains(text, "-->") {
		at = subtitleTime.FindStringSubmatch(text)
	}
	if at != nil {
		s.close()
		seconds := float64(3600*whole(at[1])+60*whole(at[2])+whole(at[3])) + fractionOf(at[4])
		s.caption = sample{north: math.NaN(), east: math.NaN(), up: math.NaN(), time: nanoseconds(seconds, time.Second), line: int32(line)}
		return s.spend()
	}
	c, text := &s.caption, strings.ToLower(text)
	take := func(label label, into *float64) bool {
		found := label.find(text)
		if found != nil && err == nil {
			if *into, err = finite(found[1]); len(found) > 2 && found[2] != "" {
				*into *= lengthUnits["ft"]
			}
		}
		return found != nil
	}
	if s.relative = take(subtitleHeight, &c.up) || take(subtitleOldHeight, &c.up) || s.relative; !s.relative {
		take(subtitleAltitude, &c.up)
	}
	if take(subtitleLatitude, &c.north) && s.columns != (Columns{}) {
		return errors.New("these captions label their latitude and longitude; remove the key columns")
	}
	take(subtitleLongitude, &c.east)
	if pair := subtitlePair.find(text); pair != nil && err == nil {
		return s.readPair(pair[1], pair[2])
	}
	return err
}

func (s *subtitles) readPair(a, b string) error {
	first, errFirst := finite(a)
	second, errSecond := finite(b)
	switch {
	case s.columns.Lon == "1" || s.columns.Lon == "" && math.Abs(first) > 90:
		s.caption.north, s.caption.east = second, first
	case s.columns.Lon == "2" || math.Abs(second) > 90 || first == 0 && second == 0:
		s.caption.north, s.caption.east = first, second
	default:
		return errPairOrder
	}
	return cmp.Or(errFirst, errSecond)
}

func (s *subtitles) close() {
	if c := s.caption; c.line > 0 && !math.IsNaN(c.north+c.east) {
		s.samples = append(s.samples, c)
	}
}

// thin drops the frames between the receiver's fixes, which would have the flier stop and leap. It keeps one a second at least, and the last.
func (s *subtitles) thin() {
	const fixPeriod = 90 * time.Millisecond // a little under that of 10 Hz
	kept := s.samples[:1]
	for i, next := range s.samples[1:] {
		last := kept[len(kept)-1]
		moved, after := next.north != last.north || next.east != last.east, time.Duration(next.time-last.time)
		if moved && after > fixPeriod || after >= time.Second || i+2 == len(s.samples) {
			kept = append(kept, next)
		}
	}
	s.samples = kept
}

// coarse reports whether a long flight's latitudes and longitudes all have four decimals or fewer.
func (s *subtitles) coarse() bool {
	fine := func(degrees float64) bool { return math.Abs(math.Remainder(degrees, 1e-4)) > 1e-8 }
	return len(s.samples) > 2 && !slices.ContainsFunc(s.samples, func(c sample) bool { return fine(c.north) || fine(c.east) })
}
