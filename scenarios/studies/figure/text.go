package figure

import (
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const lineHeight = 13

func smallText() text.Style {
	style := plot.NewLegend().TextStyle
	style.Font.Size, style.YAlign = 10, draw.YCenter
	return style
}

// wrap breaks paragraphs between words into lines that fit a width.
func wrap(paragraphs []string, width vg.Length) (lines []string) {
	style := smallText()
	for _, paragraph := range paragraphs {
		for i, word := range strings.Fields(paragraph) {
			if last := len(lines) - 1; i > 0 && style.Width(lines[last]+" "+word) <= width {
				lines[last] += " " + word
			} else {
				lines = append(lines, word)
			}
		}
	}
	return lines
}

// drawNotes sets lines at the foot of a canvas, and returns the rest of it.
func drawNotes(canvas draw.Canvas, lines []string) draw.Canvas {
	height := vg.Length(len(lines)) * lineHeight
	for i, line := range lines {
		canvas.FillText(smallText(), vg.Point{X: canvas.Min.X + margin, Y: canvas.Min.Y + height - vg.Length(i)*lineHeight - 2}, line)
	}
	return draw.Crop(canvas, 0, 0, height, 0)
}
