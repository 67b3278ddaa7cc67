package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"

	"github.com/skybeam-sim/skybeam/internal/atomicfile"
)

//go:embed page/*.js page/page.css page/page.html libraries/*.min.js
var files embed.FS

// scripts are in the order in which their constants are first needed.
var scripts = []string{
	"data", "words", "elements", "figure", "marks", "axes", "charts", "player", "lane", "timelines", "outages", "why", "fliers", "run", "comparison", "batch", "heat", "start",
}

// viewScripts come before the last of those, in the pages that have a 3-D view.
var viewScripts = []string{"stage", "flat", "meshes", "solid", "views", "city", "placement"}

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
	data, err := json.Marshal(p.data)
	if err != nil {
		return err
	}
	style, loader, script := source("page.css"), source("load.js"), p.script(data)
	var page bytes.Buffer
	err = template.Must(template.New("page").Parse(source("page.html"))).Execute(&page, struct {
		text
		Policy string
		Style  template.CSS
		Script template.JS
		Data   template.HTML
	}{
		p.text,
		fmt.Sprintf("default-src 'none'; script-src %s %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
			"require-trusted-types-for 'script'", hashOf(loader), hashOf(script), hashOf(style)),
		template.CSS(style), template.JS(loader),
		packed("data", data) + packed("script", []byte(script)),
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

// packed returns an element that holds some content gzipped and in base64, in which no name can be mistaken for markup.
func packed(id string, content []byte) template.HTML {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(content) // a buffer takes all
	_ = zipper.Close()
	return template.HTML(`<script id="` + id + `" type="application/gzip">` + base64.StdEncoding.EncodeToString(zipped.Bytes()) + `</script>`)
}
