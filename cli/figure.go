package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
	"github.com/skybeam-sim/skybeam/scenarios/studies/batch"
	"github.com/skybeam-sim/skybeam/scenarios/studies/figure"
	"github.com/skybeam-sim/skybeam/scenarios/studies/report"
)

// figureFlags are --figure, and the flags that say what it shows.
type figureFlags struct {
	paths []string
	report.Selection
}

func (f *figureFlags) addTo(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.paths, "figure", nil, "draw the metrics for print in `F.svg` or F.pdf, or write their numbers in F.csv; repeat it")
	command.Flags().BoolVar(&f.Differences, "differences", false, "draw paired differences from the first policy, in place of means")
}

func (f *figureFlags) addToBatch(command *cobra.Command) {
	f.addTo(command)
	command.Flags().StringVar(&f.Against, "against", "", "the swept `KEY` along the figure's axis; else the one with the most values")
}

// check refuses flags that would do nothing, and formats that aren't written.
func (f *figureFlags) check() (err error) {
	if len(f.paths) == 0 && (f.Differences || f.Against != "") {
		return badInput("--differences and --against are for a figure; add --figure F.pdf, or remove them")
	}
	for _, path := range f.paths {
		_, unknown := figureKind(path)
		err = errors.Join(err, unknown)
	}
	return err
}

func figureKind(path string) (atomicfile.Kind, error) {
	kind, known := map[string]atomicfile.Kind{
		".svg": atomicfile.Picture, ".pdf": atomicfile.PDF, ".csv": atomicfile.KindOf([]byte(strings.Join(report.FigureHeadings, ","))),
	}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return "", badInput("--figure: %q doesn't end in .svg, .pdf or .csv, which are the formats that are written; give a name that does", path)
	}
	return kind, nil
}

func (f *figureFlags) willWrite(c *console) (err error) {
	for _, path := range f.paths {
		kind, _ := figureKind(path)
		err = errors.Join(err, c.willWrite("--figure", path, kind))
	}
	return err
}

// fits refuses a figure that can't be drawn of some studies.
func (f *figureFlags) fits(outline *batch.Outline) error {
	if err := f.Check(outline); err != nil && len(f.paths) > 0 {
		return badInput("%v", err)
	}
	return nil
}

// willDraw refuses a figure that can't be drawn or written, before anything is flown.
func (f *figureFlags) willDraw(c *console, b *batch.Batch, folder string) error {
	if err := f.fits(&b.Outline); err != nil {
		return err
	}
	for _, path := range f.paths {
		if filepath.Dir(path) == filepath.Clean(folder) { // which may not exist yet
			if err := b.Claim(); err != nil {
				return err
			}
		}
	}
	return f.willWrite(c)
}

// drawBatch draws the results in a folder, if a figure was asked for.
func (f *figureFlags) drawBatch(folder string) error {
	if len(f.paths) == 0 {
		return nil
	}
	results, err := batch.Open(folder)
	if err != nil {
		return err
	}
	return f.save(report.FigureOfBatch(results, f.Selection))
}

func (f *figureFlags) save(drawn figure.Figure) error {
	for _, path := range f.paths {
		if err := drawn.Save(path); err != nil {
			return err
		}
	}
	return nil
}

// willWritePicture is for a --figure that has no CSV.
func (c *console) willWritePicture(path string) error {
	kind, _ := figureKind(path)
	if kind != atomicfile.Picture && kind != atomicfile.PDF {
		return badInput("--figure: %q doesn't end in .svg or .pdf, which are the formats that are written; give a name that does", path)
	}
	return c.willWrite("--figure", path, kind)
}
