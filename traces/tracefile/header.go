package tracefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/skybeam-sim/skybeam/sim"
	"github.com/skybeam-sim/skybeam/traces"
)

// Format is the format that this program writes, and the newest that it reads.
//
// All have the same layout. Format 2 has no sweeps, and records no more in an outage than outside one. Format 1 also
// records first access as switching, which [Reader.Stream] corrects, and its runs were flown under an earlier model.
const Format = 3

const (
	magic     = "PAR1"
	signature = magic + "skybeam trace %d\n"
	wordSize  = 8
	sealSize  = 2*wordSize + sha256.Size
	tailSize  = 4 + len(magic) // the footer's length, and the magic

	// No part that is read into memory is larger.
	maxPartSize = 256 << 20
	// maxInputSize is the limit of a log or a city.
	maxInputSize = 1 << 30
)

// Header says what run a trace is of.
type Header struct {
	Format   int    `json:"-"`
	Program  string `json:"program"` // its version
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	traces.Labels
	Duration sim.Time      `json:"duration_ps"`
	Detail   traces.Detail `json:"detail"`
	traces.Cast
	Caveats    []string          `json:"caveats"`
	Bundle     traces.Bundle     `json:"bundle"`
	WorldCheck traces.WorldCheck `json:"world_check"`
}

// OfEarlierModel reports whether the run was flown under physics that has since been corrected.
func (h *Header) OfEarlierModel() bool { return h.Format == 1 }

// storedHeader is a header as the file has it.
type storedHeader struct {
	Header
	Inputs map[string]span `json:"inputs"` // by the file's name
}

// span is a part of a trace's bytes.
type span struct {
	Start int64 `json:"start"`
	Size  int64 `json:"size"`
}

var inputName = regexp.MustCompile(`^[0-9a-f]{64}(\.[a-z0-9]{1,16})?$`)

// check refuses a header that no run makes. Names are printed, and inputs are unpacked under theirs.
func (h *storedHeader) check() error {
	if h.Duration <= 0 || h.Duration >= sim.Never || h.Backhauls < 0 || h.Served() <= 0 || h.Users < 0 || h.Users > h.Served() {
		return errors.New("it has no duration or no drone")
	}
	for _, f := range h.Fliers {
		among := h.Nodes
		if f.Kind == traces.DroneFlier {
			among = h.Drones
		}
		if f.Index < 0 || f.Index >= len(among) || among[f.Index] != f.Name {
			return fmt.Errorf("the flier %q is none of its drones, stations or surfaces", f.Name)
		}
	}
	if len(h.Flows) > h.Served() {
		return errors.New("it has flows for more drones than there are")
	}
	var flows []string
	for _, flow := range slices.Concat(h.Flows...) {
		flows = append(flows, flow.Name, flow.Model, flow.Direction)
	}
	for _, name := range slices.Concat(h.Drones, flows, h.Routes, h.Nodes, h.Blockers, h.Caveats, []string{h.Program}) {
		if strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("%q holds a control character", name)
		}
	}
	for _, part := range h.Bundle.Parts() {
		for _, file := range part.Files {
			if !inputName.MatchString(file.Name) {
				return fmt.Errorf("it names an input %q, and a trace's inputs are named by their SHA-256", file.Name)
			}
			if _, stored := h.Inputs[file.Name]; !stored || file.Size > maxInputSize {
				return fmt.Errorf("its input %s is missing, or past the limit of 1 GiB", file.Name)
			}
		}
	}
	return nil
}
