package scenarios

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/entities"
	_ "github.com/skybeam-sim/skybeam/policies/all" // the built-in policies
	"github.com/skybeam-sim/skybeam/sim/geo"
	"github.com/skybeam-sim/skybeam/sim/options"
)

// Scenario is a checked scenario with its files read. Any number of runs may share one.
type Scenario struct {
	Keys
	Plan   entities.Plan
	Origin *geo.Origin // nil if nothing ties it to the Earth
	Notes  []string    // what was dropped or assumed in reading its files
	// Warnings is what looks wrong though it can be flown, such as a log that clips a building.
	// Results carry them too; see [Scenario.Caveats].
	Warnings []string

	document   *options.Document
	sources    []string // its file, and those that it extends
	logs       []logSpan
	doubts     []string // the warnings about files, as caveats
	moreDoubts int      // those past the bound
	swept      bool     // it is one of a sweep's combinations
	recorded   bool     // it comes from a trace, and so has been flown
}

// Changes is what a command line makes of a scenario.
type Changes struct {
	Set     []string // each key=value
	Defined []options.Definition
}

// Load reads the built-in scenario of that name, or else the file. All that is
// wrong with it comes as [options.Fault] errors. It refuses a sweep, unless the
// key combination picks from it; see [LoadStudy].
func Load(source string, changes Changes) (*Scenario, error) {
	study, err := LoadStudy(source, changes)
	if err != nil {
		return nil, err
	}
	return study.Chosen()
}

// Chosen returns the scenario that [Load] would, with any further key=value set over it.
func (s *Study) Chosen(set ...string) (*Scenario, error) {
	switch chosen := s.base.Combination; {
	case s.Train != nil:
		return nil, s.document.Faultf("train", "only batch trains models; use that, or add --set train=false")
	case chosen != nil:
		return s.Scenario(*chosen-1, set...)
	case len(s.Keys) > 0:
		return nil, s.document.Faultf("sweep", "only batch flies a sweep; use that, or pick one with --set combination=N (1 to %d), or drop it with --set sweep=null",
			s.Combinations)
	case len(set) > 0:
		return s.Scenario(0, set...)
	}
	scenario, err := s.wire(s.base, s.document)
	if err == nil {
		err = s.checkAsked(scenario)
	}
	if err != nil {
		return nil, err
	}
	return scenario, nil
}

// readDocument reads a source named at a place, and lays it over all that it extends. It adds the files that it reads to heirs, and copies their text to texts.
func readDocument(source, folder string, named options.Fault, heirs *[]string, texts io.Writer) (*options.Document, error) {
	text, isBuiltIn := BuiltIn(source)
	if !isBuiltIn {
		if !filepath.IsAbs(source) {
			source = filepath.Join(folder, source)
		}
		var file os.FileInfo
		var err error
		if text, file, err = readFile(source); err != nil {
			named.Message = explainUnread(source, err)
			return nil, &named
		}
		if slices.ContainsFunc(*heirs, func(heir string) bool {
			info, err := os.Stat(heir)
			return err == nil && os.SameFile(info, file)
		}) {
			named.Message = "extends: " + source + " comes round to itself; remove one of the extends"
			return nil, &named
		}
		*heirs, folder = append(*heirs, source), filepath.Dir(source)
	}
	fmt.Fprintf(texts, "%q %q\n", source, text)
	document, err := options.Read(source, text, folder)
	if err != nil {
		return nil, err
	}
	base, at, extends := document.Take("extends")
	if !extends {
		return document, nil
	}
	inherited, err := readDocument(base, folder, at, heirs, texts)
	if err != nil {
		return nil, err
	}
	inherited.Take("name") // results under another scenario's name would mislead
	return document.Over(inherited), nil
}

// readFile reads no more than it takes to tell that a file is too large.
func readFile(path string) ([]byte, os.FileInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, options.MaxBytes+1))
	return text, info, err
}

func explainUnread(path string, err error) string {
	if !errors.Is(err, fs.ErrNotExist) {
		return err.Error() + "; give a scenario file that can be read"
	}
	message := path + " is neither a file nor a built-in scenario; "
	if meant := options.Suggest(filepath.Base(path), BuiltIns()); meant != "" {
		return message + `did you mean "` + meant + `"?`
	}
	return message + "check the path, or use one of " + strings.Join(BuiltIns(), ", ")
}
