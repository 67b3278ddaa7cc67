package figure

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const lineHeight = 10

// Liberation Sans has the widths of Helvetica and Arial.
var (
	titleText   = textOf(9, draw.XLeft)
	plainText   = textOf(8, draw.XLeft)
	centredText = textOf(8, draw.XCenter)
	noteText    = textOf(7, draw.XLeft)
	valueText   = textOf(7, draw.XRight)
)

func textOf(size vg.Length, align text.XAlignment) text.Style {
	return text.Style{
		Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: align, YAlign: -0.35, Handler: plot.DefaultTextHandler,
	}
}

// wrap breaks paragraphs into lines that fit a width: between words, and within one that is too wide alone.
func wrap(paragraphs []string, style text.Style, width vg.Length) (lines []string) {
	for _, paragraph := range paragraphs {
		for i, word := range strings.FieldsFunc(paragraph, partsWords) {
			if last := len(lines) - 1; i > 0 && style.Width(lines[last]+" "+word) <= width {
				lines[last] += " " + word
			} else {
				lines = append(lines, broken(word, style, width)...)
			}
		}
	}
	return lines
}

// partsWords reports whether a letter is a space, or one that XML forbids.
func partsWords(letter rune) bool {
	return letter == ' ' || unicode.IsControl(letter) || unicode.Is(unicode.Noncharacter_Code_Point, letter)
}

// broken cuts a word into parts that fit, after a sign of punctuation where there is one.
func broken(word string, style text.Style, width vg.Length) (parts []string) {
	start := 0
	for end, letter := range word {
		for end > start && style.Width(word[start:end]+string(letter)) > width {
			cut := end
			if sign := strings.LastIndexAny(word[start:end], ":,=/_>-"); sign > 0 {
				cut = start + sign + 1
			}
			parts, start = append(parts, word[start:cut]), cut
		}
	}
	return append(parts, word[start:])
}

func heightOf(lines []string) vg.Length { return vg.Length(len(lines)) * lineHeight }

// drawLines sets lines under a point.
func drawLines(canvas draw.Canvas, style text.Style, lines []string, corner vg.Point) {
	for i, line := range lines {
		canvas.FillText(style, vg.Point{X: corner.X, Y: corner.Y - (vg.Length(i)+0.6)*lineHeight}, line)
	}
}
