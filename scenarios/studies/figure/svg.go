package figure

import (
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// measured is an SVG canvas that states the width of each text, so that a viewer without the font keeps to the layout.
type measured struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func newSVG(width, height vg.Length) vg.CanvasWriterTo {
	return &measured{Canvas: vgsvg.New(width, height)}
}

// FillString implements [vg.Canvas].
func (m *measured) FillString(face font.Face, at vg.Point, text string) {
	m.widths = append(m.widths, face.Width(text))
	m.Canvas.FillString(face, at, text)
}

// WriteTo implements [io.WriterTo].
func (m *measured) WriteTo(file io.Writer) (int64, error) {
	var drawn strings.Builder
	if _, err := m.Canvas.WriteTo(&drawn); err != nil {
		return 0, err
	}
	parts := strings.Split(drawn.String(), "<text ")
	for i, width := range m.widths {
		parts[i+1] = fmt.Sprintf(`<text textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, width.Points(), parts[i+1])
	}
	// The writer calls its PNG images JPEG, and lets viewers keep their shape in place of filling the axes.
	const written, meant = `xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`
	mended := strings.NewReplacer(written, meant, "font-family:Liberation Sans;", "font-family:Helvetica,Arial,Liberation Sans,sans-serif;")
	count, err := mended.WriteString(file, strings.Join(parts, ""))
	return int64(count), err
}
