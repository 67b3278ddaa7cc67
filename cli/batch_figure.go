package cli

import (
	"path/filepath"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
)

// willDraw refuses a --figure that can't be drawn or written, before anything is flown.
func (f *batchFlags) willDraw(c *console, b *batch.Batch) error {
	if f.figure == "" {
		return nil
	}
	kind, err := figureKind(f.figure)
	if err != nil {
		return err
	}
	for _, study := range b.Studies {
		if study.Combinations > report.MostDrawn {
			return badInput("--figure: %s has %d combinations, past the %d that a figure has room for; use skybeam report", study.Name, study.Combinations, report.MostDrawn)
		}
	}
	if filepath.Dir(f.figure) == filepath.Clean(f.Out) { // which may not exist yet
		if err := b.Claim(); err != nil {
			return err
		}
	}
	return c.willWrite("--figure", f.figure, kind)
}

func figureKind(path string) (atomicfile.Kind, error) {
	kind, known := map[string]atomicfile.Kind{".svg": atomicfile.Picture, ".pdf": atomicfile.PDF}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return "", badInput("--figure: %q doesn't end in .svg or .pdf, which are the formats that are written; give a name that does", path)
	}
	return kind, nil
}

func (c *console) willWriteFigure(path string) error {
	kind, err := figureKind(path)
	if err != nil {
		return err
	}
	return c.willWrite("--figure", path, kind)
}

func (f *batchFlags) draw() error {
	if f.figure == "" {
		return nil
	}
	results, err := batch.Open(f.Out)
	if err != nil {
		return err
	}
	return report.FigureOfBatch(results, f.metrics).Save(f.figure)
}
