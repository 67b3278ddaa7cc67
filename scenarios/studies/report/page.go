package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
)

//go:embed page/*.js page/page.css page/page.html three/bundle.js
var files embed.FS

// scripts are in the order in which their constants are first needed.
var scripts = []string{
	"data", "words", "elements", "figure", "marks", "axes", "charts", "player", "lane", "timelines", "run", "comparison", "batch", "heat", "start",
}

// viewScripts come before the last of those, in the pages that have a 3-D view.
var viewScripts = []string{"../three/bundle", "stage", "flat", "meshes", "solid", "views", "city", "placement"}

// Page is a report, ready to be written.
type Page struct {
	text text
	data data
}

// text is the part of a page that needs no script.
type text struct {
	Title, Subtitle  string
	Verdict, Caveats []string
	Tiles            []tile
	Rankings         []ranking
	Table            [][]string // with its header
}

// data is what the script draws. One of its fields is set.
type data struct {
	Run        *runData        `json:"run,omitempty"`
	Comparison *comparisonData `json:"comparison,omitempty"`
	Placement  *placementData  `json:"placement,omitempty"`
	Batch      *batchData      `json:"batch,omitempty"`
}

// Write replaces the file at a path in one step. The same page gives the same bytes.
func (p *Page) Write(path string) error {
	packed, err := p.data.pack()
	if err != nil {
		return err
	}
	style, script, names := source("page.css"), "", scripts
	if p.data.Run != nil || p.data.Placement != nil {
		names = slices.Insert(slices.Clone(names), len(names)-1, viewScripts...)
	}
	for _, name := range names {
		script += source(name + ".js")
	}
	var page bytes.Buffer
	err = template.Must(template.New("page").Parse(source("page.html"))).Execute(&page, struct {
		text
		Policy string
		Style  template.CSS
		Script template.JS
		Data   template.HTML
	}{
		p.text,
		fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
			"require-trusted-types-for 'script'", hashOf(script), hashOf(style)),
		template.CSS(style), template.JS(script),
		template.HTML(`<script id="data" type="application/gzip">` + packed + `</script>`),
	})
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, page.Bytes())
}

// source reads an embedded file with the line ends that a browser hashes, whatever a checkout made of them.
func source(name string) string {
	content, err := fs.ReadFile(files, path.Join("page", name))
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func hashOf(source string) string {
	hash := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// pack gives gzipped JSON in base64, in which no name can be mistaken for markup.
func (d *data) pack() (string, error) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	err := errors.Join(json.NewEncoder(zipper).Encode(d), zipper.Close())
	return base64.StdEncoding.EncodeToString(zipped.Bytes()), err
}
