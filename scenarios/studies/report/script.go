package report

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
)

// script joins a page's libraries, its fonts and its own scripts. It takes the page's data as JSON.
func (p *Page) script(data []byte) string {
	libraries, names := []string{"plot", "pdf"}, scripts
	if p.data.Run != nil || p.data.Placement != nil {
		libraries, names = append(libraries, "three"), slices.Insert(slices.Clone(names), len(names)-1, viewScripts...)
	}
	var bundles, own strings.Builder
	for _, name := range libraries {
		bundles.WriteString(source("../libraries/" + name + ".min.js"))
	}
	for _, name := range names {
		own.WriteString(source(name + ".js"))
	}
	letters := lettersIn(append([]string{own.String(), string(data), "<>&"}, p.text.Caveats...))
	return fmt.Sprintf("%s(() => {\n\"use strict\";\nconst pdfLetters = %+q, pdfFonts = {normal: %q, bold: %q};\n%s})();\n",
		bundles.String(), letters, subset(liberationsansregular.TTF, letters), subset(liberationsansbold.TTF, letters), own.String())
}

// lettersIn returns each letter of some texts that the font of PDF files has.
func lettersIn(texts []string) string {
	font, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err)
	}
	letters := map[rune]bool{}
	for _, text := range texts {
		for _, letter := range text {
			letters[letter] = true
		}
	}
	return string(slices.DeleteFunc(slices.Sorted(maps.Keys(letters)), func(letter rune) bool {
		glyph, _ := font.GlyphIndex(nil, letter)
		return glyph == 0
	}))
}

// subset returns a font with no more than some letters, in base64. Journals ask that a PDF holds its fonts.
func subset(file []byte, letters string) string {
	return base64.StdEncoding.EncodeToString(fpdf.UTF8CutFont(slices.Clone(file), letters))
}
