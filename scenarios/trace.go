package scenarios

import (
	"cmp"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/internal/version"
	"github.com/skybeam-sim/skybeam/sim/options"
	"github.com/skybeam-sim/skybeam/traces"
	"github.com/skybeam-sim/skybeam/traces/tracefile"
)

// detail returns the level at which the trial is to be recorded.
func (t *Trial) detail() traces.Detail {
	if t.Trace == "" && t.Sink == nil {
		return traces.MetricsOnly
	}
	return cmp.Or(t.Detail, traces.Changes)
}

// openSinks returns where a trial's records go, and starts its trace if it has one.
func (f *Flight) openSinks(s *Scenario, trial *Trial, chosen Arm) (traces.Sink, error) {
	sinks := traces.Tee{f.collector}
	if trial.Sink != nil {
		sinks = append(sinks, trial.Sink)
	}
	if trial.Trace != "" {
		if err := s.admitTrace(trial); err != nil {
			return nil, err
		}
		bundle, err := s.bundleWith(chosen)
		if err != nil {
			return nil, err
		}
		f.trace, err = tracefile.Create(trial.Trace, tracefile.Header{
			Program: version.Program, Scenario: s.Name, Seed: trial.Seed, Labels: f.summary.Labels,
			Detail: trial.detail(), Cast: s.Plan.Cast(), Bundle: *bundle, WorldCheck: s.Plan.CheckWorld(trial.Seed),
		})
		if err != nil {
			return nil, err
		}
		sinks = append(sinks, f.trace)
	}
	if len(sinks) == 1 {
		return f.collector, nil
	}
	return sinks, nil
}

// admitTrace refuses, before the run, a trace that would lose a file.
func (s *Scenario) admitTrace(trial *Trial) error {
	var job atomicfile.Job
	defer job.End()
	job.Reads(append(s.Inputs(), trial.Inputs()...)...)
	if err := job.Writes(trial.Trace, atomicfile.Trace); err != nil {
		return options.Faultf(trial.Trace, 0, "can't write the trace: %v; give another path", err)
	}
	return nil
}

// folders matches those of an absolute path in a command.
var folders = regexp.MustCompile(`(^|[\s=,\["'])/([^\s,\]"'/]+/)+`)

// labelOf names a policy without saying where on this machine its files lie, since
// results and traces are passed on. The start of a file's SHA-256 stands in for its folder.
func labelOf(policy Policy) string {
	label := policy.Label
	mapPaths(reflect.ValueOf(&policy).Elem(), func(path string) string {
		if !filepath.IsAbs(path) {
			return path
		}
		file, err := hashFile(path)
		if err != nil {
			return path // the policy will refuse it
		}
		short := filepath.Base(path) + "@" + file.SHA256[:8]
		label = strings.ReplaceAll(label, path, short)
		return short
	})
	label = cmp.Or(label, policy.String())
	if policy.Privileged() {
		return folders.ReplaceAllString(label, "$1")
	}
	return label
}
