package tracefile

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/skybeam-sim/skybeam/internal/version"
)

// Parquet's FileMetaData, in the parts before and after its list of row groups.
// Thrift's compact protocol numbers each field from the one before, so those
// after the list, 5 to 7, are 1 to 3 here.
type (
	footerHead struct {
		Version int32                  `thrift:"1,required"`
		Schema  []format.SchemaElement `thrift:"2,required"`
		Rows    int64                  `thrift:"3,required"`
	}
	footerTail struct {
		Metadata  []format.KeyValue    `thrift:"1,required"`
		CreatedBy string               `thrift:"2,required"`
		Orders    []format.ColumnOrder `thrift:"3,required"`
	}
	// rowGroup leaves out the optional ordinal, whose 16 bits a long run would overflow.
	rowGroup struct {
		Columns []format.ColumnChunk `thrift:"1,required"`
		Size    int64                `thrift:"2,required"`
		Rows    int64                `thrift:"3,required"`
	}
)

// listOfStructs opens the next field as a list of structs, whose count follows as a varint.
const listOfStructs = "\x19\xfc"

// writeFooter ends a Parquet file, whose so many row groups are described by a function.
func writeFooter(file io.Writer, rows int64, groups int, metadata []format.KeyValue, describe func(io.Writer) error) error {
	head := footerHead{Version: 1, Rows: rows, Schema: []format.SchemaElement{{Name: "trace", NumChildren: thrift.New(int32(len(Columns)))}}}
	tail := footerTail{Metadata: metadata, CreatedBy: "skybeam version " + version.Program}
	for _, column := range Columns {
		head.Schema, tail.Orders = append(head.Schema, column.element()), append(tail.Orders, *parquet.DoubleType.ColumnOrder())
	}
	opening, err := marshal(&head)
	if err != nil {
		return err
	}
	out := &counter{file: file}
	opening = append(opening[:len(opening)-1], listOfStructs...) // in place of the byte that ends a struct
	if _, err := out.Write(binary.AppendUvarint(opening, uint64(groups))); err != nil {
		return err
	}
	if err := errors.Join(describe(out), writeThrift(out, &tail)); err != nil {
		return err
	}
	if out.size > math.MaxInt32 {
		return errors.New("it has more rows than one Parquet file can hold; choose less detail")
	}
	_, err = file.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(out.size)), magic...))
	return err
}

func (c Column) element() format.SchemaElement {
	element := format.SchemaElement{Name: c.Name, Type: thrift.New(format.Type(c.kind)), RepetitionType: thrift.New(format.Optional)}
	if c.kind == parquet.ByteArray {
		element.ConvertedType, element.LogicalType = thrift.New(deprecated.UTF8), *parquet.String().Type().LogicalType()
	}
	return element
}

// joinSegments writes the footer that makes the segments in the file one table.
func (w *Writer) joinSegments(segments span) error {
	return writeFooter(&w.out, w.rows.written, w.rows.segments, w.header.metadata(), func(out io.Writer) error {
		for s, err := range segmentsIn(w.file, segments) {
			if err == nil {
				err = s.writeRowGroups(out)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// writeRowGroups describes the segment's row groups with offsets from the start of the trace.
func (s segment) writeRowGroups(out io.Writer) error {
	for _, group := range s.Metadata().RowGroups {
		moved := rowGroup{Size: group.TotalByteSize, Rows: group.NumRows}
		for _, chunk := range group.Columns {
			data := chunk.MetaData
			if data.DataPageOffset += s.start; data.DictionaryPageOffset != 0 {
				data.DictionaryPageOffset += s.start
			}
			moved.Columns = append(moved.Columns, format.ColumnChunk{MetaData: data})
		}
		if err := writeThrift(out, &moved); err != nil {
			return err
		}
	}
	return nil
}

func marshal[T any](value *T) ([]byte, error) {
	return thrift.Marshal(new(thrift.CompactProtocol), value)
}

func writeThrift[T any](out io.Writer, value *T) error {
	encoded, err := marshal(value)
	if err == nil {
		_, err = out.Write(encoded)
	}
	return err
}

// metadata returns the gist of a header, for other readers.
func (h *Header) metadata() []format.KeyValue {
	pairs := []format.KeyValue{
		{Key: "skybeam.format", Value: strconv.Itoa(Format)}, {Key: "skybeam.program", Value: h.Program},
		{Key: "skybeam.scenario", Value: h.Scenario}, {Key: "skybeam.seed", Value: strconv.FormatUint(h.Seed, 10)},
		{Key: "skybeam.detail", Value: h.Detail.String()},
	}
	for slot, label := range h.Used() {
		pairs = append(pairs, format.KeyValue{Key: "skybeam." + slot, Value: label})
	}
	return pairs
}
