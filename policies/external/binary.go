package external

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// A message with long arrays is the line {"bytes":N}, then N bytes, and then its own
// line, in which a [block] stands for each list that is among those bytes.
var bytesLine = regexp.MustCompile(`^\{\s*"bytes"\s*:\s*(\d{1,18})\s*\}\s*$`)

// announced returns the length of a line {"bytes":N} at the start of data, and N; or 0 and 0.
func announced(data []byte) (length, count int) {
	const longest = 48
	end := bytes.IndexByte(data[:min(len(data), longest)], '\n')
	if end < 0 {
		return 0, 0
	}
	match := bytesLine.FindSubmatch(data[:end])
	if match == nil {
		return 0, 0
	}
	count, _ = strconv.Atoi(string(match[1]))
	return end + 1, count
}

// scanMessages is [bufio.ScanLines], but keeps a message's bytes and lines together.
func scanMessages(data []byte, atEOF bool) (advance int, token []byte, err error) {
	length, count := announced(data)
	switch {
	case length == 0:
		return bufio.ScanLines(data, atEOF)
	case count > longestLine:
		return 0, nil, bufio.ErrTooLong
	case len(data) < length+count:
		return 0, nil, nil
	}
	advance, line, err := bufio.ScanLines(data[length+count:], atEOF)
	if advance == 0 {
		return 0, nil, err
	}
	return length + count + advance, data[:length+count+len(line)], err
}

// payload is the bytes of one message.
type payload []byte

// detach splits what [scanMessages] kept together.
func detach(message []byte) (attached payload, line []byte) {
	length, count := announced(message)
	end := min(length+count, len(message))
	return message[length:end], bytes.TrimSpace(message[end:])
}

// The types of a block's numbers, which are little-endian.
const (
	float64Type = "float64"
	float32Type = "float32"
	int32Type   = "int32"
)

var sizes = map[string]int{float64Type: 8, float32Type: 4, int32Type: 4}

// block says where a list is in a payload.
type block struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"` // in bytes
	Count  int    `json:"count"`  // of numbers
}

// numbers is a list, which is written out or is a block.
type numbers[T int | float64] struct {
	list  []T
	block *block
}

func (n numbers[T]) MarshalJSON() ([]byte, error) {
	if n.block != nil {
		return json.Marshal(n.block)
	}
	return json.Marshal(n.list)
}

func (n *numbers[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, &n.list)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&n.block)
}

func (n *numbers[T]) given() bool { return n.list != nil || n.block != nil }

// appendTo appends the list. Unlike JSON, a block may hold NaN, which is for the caller to refuse.
func (n *numbers[T]) appendTo(dst []T, attached payload) ([]T, error) {
	b := n.block
	if b == nil {
		return append(dst, n.list...), nil
	}
	size, whole := sizes[b.Type], T(1)/2 == 0
	switch {
	case size == 0:
		return dst, fmt.Errorf("gave a block of the type %.20q; use %s, %s or %s", b.Type, float64Type, float32Type, int32Type)
	case whole && b.Type != int32Type:
		return dst, errors.New("gave a block of " + b.Type + " for whole numbers; use " + int32Type)
	case b.Offset < 0 || b.Count < 0 || b.Offset > len(attached) || b.Count > (len(attached)-b.Offset)/size:
		return dst, fmt.Errorf("gave a block of %d %s from byte %d, and sent %d bytes", b.Count, b.Type, b.Offset, len(attached))
	}
	dst = slices.Grow(dst, b.Count)
	for data := attached[b.Offset:][:b.Count*size]; len(data) > 0; data = data[size:] {
		switch b.Type {
		case float64Type:
			dst = append(dst, T(math.Float64frombits(binary.LittleEndian.Uint64(data))))
		case float32Type:
			dst = append(dst, T(math.Float32frombits(binary.LittleEndian.Uint32(data))))
		default:
			dst = append(dst, T(int32(binary.LittleEndian.Uint32(data))))
		}
	}
	return dst, nil
}

// outbox holds the bytes of the next message.
type outbox struct{ attached, message []byte }

// pack returns a list of real numbers for the next message: written out, or as a block of some type.
func pack(out *outbox, asBlock bool, kind string, count int, at func(i int) float64) numbers[float64] {
	if !asBlock {
		list := make([]float64, count)
		for i := range list {
			list[i] = at(i)
		}
		return numbers[float64]{list: list}
	}
	b, single := &block{kind, len(out.attached), count}, kind == float32Type
	for i := range count {
		if single {
			out.attached = binary.LittleEndian.AppendUint32(out.attached, math.Float32bits(float32(at(i))))
		} else {
			out.attached = binary.LittleEndian.AppendUint64(out.attached, math.Float64bits(at(i)))
		}
	}
	return numbers[float64]{block: b}
}

// post sends a message with all that was packed for it, in one write.
func post[Message any](peer Peer, out *outbox, message Message) error {
	if len(out.attached) == 0 {
		return send(peer, message)
	}
	line, err := json.Marshal(message)
	if err != nil {
		return err
	}
	out.message = fmt.Appendf(out.message[:0], "{\"bytes\":%d}\n", len(out.attached))
	out.message = append(append(append(out.message, out.attached...), line...), '\n')
	out.attached = out.attached[:0]
	return peer.Send(out.message)
}
