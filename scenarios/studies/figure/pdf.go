package figure

import (
	"image"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// Left alone, the PDF writer stamps the wall clock and follows map order.
func init() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
}

// portable is a PDF canvas that draws what the SVG canvas does.
type portable struct {
	*vgpdf.Canvas
	widths map[int]bool // of its images so far
}

func newPDF(width, height vg.Length) vg.CanvasWriterTo {
	return portable{vgpdf.New(width, height), map[int]bool{}}
}

// DrawImage turns the image over, as the PDF writer would set it upside down. It
// also gives it a width of its own, since the writer leaves equals in map order.
func (p portable) DrawImage(place vg.Rectangle, picture image.Image) {
	size := picture.Bounds().Size()
	width := size.X
	for p.widths[width] {
		width++
	}
	p.widths[width] = true
	turned := image.NewRGBA(image.Rect(0, 0, width, size.Y))
	for y := range size.Y {
		for x := range width {
			turned.Set(x, size.Y-1-y, picture.At((2*x+1)*size.X/(2*width), y))
		}
	}
	p.Canvas.DrawImage(place, turned)
}

// FillString spells text in the writer's encoding, Windows-1252, whose dash is as wide as a minus.
// Text with other letters is drawn as outlines.
func (p portable) FillString(face font.Face, at vg.Point, text string) {
	if spelt, err := charmap.Windows1252.NewEncoder().String(strings.ReplaceAll(text, "−", "–")); err == nil {
		p.Canvas.FillString(face, at, spelt)
		return
	}
	for _, letter := range text {
		p.Fill(outlineOf(face, letter, at))
		at.X += face.Width(string(letter))
	}
}

// outlineOf gives a box for a letter that the font lacks.
func outlineOf(face font.Face, letter rune, at vg.Point) (path vg.Path) {
	const em = 1000
	glyph, _ := face.Face.GlyphIndex(nil, letter) // neither fails with the font that is built in
	segments, _ := face.Face.LoadGlyph(nil, glyph, fixed.I(em), nil)
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / (64 * em)))
	}
	for _, s := range segments {
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(point(s.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(point(s.Args[0]))
		default: // TrueType's curves are quadratic
			path.QuadTo(point(s.Args[0]), point(s.Args[1]))
		}
	}
	return path
}

// Fill implements [vg.Canvas]. The writer refuses an empty path, such as that of a space.
func (p portable) Fill(path vg.Path) {
	if len(path) > 0 {
		p.Canvas.Fill(path)
	}
}
