package atomicfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Kind is what a file holds, as a message names it. It is told from the
// contents, never from the name. Tables are of one kind if their first columns agree.
type Kind string

// The kinds of output other than tables, for which see [KindOf].
const (
	Trace   Kind = "a trace"
	Model   Kind = "a model"
	Array   Kind = "a numpy array"
	Archive Kind = "a numpy archive"
	Page    Kind = "a web page"
	Picture Kind = "an SVG picture"
	PDF     Kind = "a PDF file"
	// Placement and GeoMap are told from a user's own scenarios and maps by how they start.
	Placement Kind = "a scenario that place wrote"
	GeoMap    Kind = "a coverage map in GeoJSON"
	// Own is a file whose name the program chose, in a folder that it keeps. It may be damaged past recognition.
	Own Kind = "a file of skybeam's"

	other Kind = "a file of another kind"
)

var marks = []struct {
	kind Kind
	mark *regexp.Regexp
}{
	{Trace, regexp.MustCompile(`^PAR1skybeam trace `)},
	{Page, regexp.MustCompile(`(?i)^\s*<(!doctype )?html`)},
	{Picture, regexp.MustCompile(`(?s)^\s*(<[?!].*?>\s*)*<svg`)},
	{PDF, regexp.MustCompile(`^%PDF-`)},
	{Placement, regexp.MustCompile(`^# Written by skybeam place\b`)},
	{GeoMap, regexp.MustCompile(`^\{"type":"FeatureCollection","name":"skybeam coverage"`)},
	{"a JSON file", regexp.MustCompile(`^\s*(\{\s*"|\[)`)},
}

var csvHeader = regexp.MustCompile(`^[^\pC#:,]+(,[^\pC,]*)+`)

// KindOf returns the kind of some content, such as a table without rows.
func KindOf(content []byte) Kind { return kindOf(bytes.NewReader(content), int64(len(content))) }

func kindOf(file io.ReaderAt, size int64) Kind {
	read := func(count uint64) []byte {
		start, _ := io.ReadAll(io.NewSectionReader(file, 0, int64(count)))
		return start
	}
	head := read(1024)
	const lengthBytes, longestModelHeader, zipHeaderBytes = 8, 16 << 20, 30
	switch {
	case len(head) > lengthBytes && head[lengthBytes] == '{' && binary.LittleEndian.Uint64(head) <= longestModelHeader:
		if bytes.Contains(read(lengthBytes+binary.LittleEndian.Uint64(head)), []byte(`"skybeam-model"`)) {
			return Model
		}
		return other
	case bytes.HasPrefix(head, []byte("\x93NUMPY")):
		return Array
	case len(head) > zipHeaderBytes && bytes.HasPrefix(head, []byte("PK\x03\x04")):
		nameEnd := zipHeaderBytes + int(binary.LittleEndian.Uint16(head[26:])) // of the first entry
		if bytes.HasSuffix(head[:min(nameEnd, len(head))], []byte(".npy")) {
			return Archive
		}
		return other
	}
	for _, m := range marks {
		if m.mark.Match(head) {
			return m.kind
		}
	}
	if bytes.HasPrefix(head, []byte("PAR1")) {
		return parquetKind(file, size)
	}
	if header := csvHeader.Find(head); header != nil {
		return tableKind("CSV", strings.Split(string(header), ","))
	}
	return other
}

func parquetKind(file io.ReaderAt, size int64) (kind Kind) {
	defer func() {
		if recover() != nil { // the library panics on some damaged files
			kind = other
		}
	}()
	table, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return other
	}
	var columns []string
	for _, field := range table.Schema().Fields() {
		columns = append(columns, field.Name())
	}
	return tableKind("Parquet", columns)
}

// tableKind leaves out the later columns, which a release may add to.
func tableKind(format string, columns []string) Kind {
	const telling = 4
	return Kind(fmt.Sprintf("a %s table that starts %.100q", format, strings.Join(columns[:min(telling, len(columns))], ",")))
}
